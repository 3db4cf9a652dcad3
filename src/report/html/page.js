const form = document.getElementById("filters");
const cards = [...document.querySelectorAll("article")].map((card) => [card, card.textContent.toLowerCase()]);

function applyFilters() {
  const { text, ...choices } = Object.fromEntries(new FormData(form));
  let shown = 0;
  for (const [card, content] of cards) {
    const isChosen = ([name, value]) => !value || card.dataset[name].split("|").includes(value);
    card.hidden = !(content.includes(text.toLowerCase()) && Object.entries(choices).every(isChosen));
    shown += !card.hidden;
  }
  document.getElementById("shown").value = `${shown} of ${cards.length} shown`;
}

form.addEventListener("input", applyFilters);
form.addEventListener("submit", (event) => event.preventDefault());
