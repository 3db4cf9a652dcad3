"""The networks, their losses and their export. The docmend binary makes every input."""
