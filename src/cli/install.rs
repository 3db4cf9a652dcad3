//! `docmend install` and `docmend uninstall`

use anstream::println;
use anyhow::Result;

use super::Exit;
use crate::git::Hook;

pub fn install() -> Result<Exit> {
    let repository = super::current_repository()?;
    let hook = Hook::of(&repository)?;
    hook.install(&std::env::current_exe()?)?;
    repository.prepare_references()?;
    println!("Installed {}.", hook.path.display());
    if hook.previous.exists() {
        println!("The hook that was there runs first, as {}.", hook.previous.display());
    }
    if !hook.path.starts_with(&repository.common_dir) {
        println!("That folder is set by core.hooksPath, so all who share it get the hook.");
    }
    Ok(Exit::Clean)
}

pub fn uninstall() -> Result<Exit> {
    let hook = Hook::of(&super::current_repository()?)?;
    match (hook.uninstall()?, hook.path.exists()) {
        (true, true) => println!("Removed docmend's hook, and put back the one that was there before."),
        (true, false) => println!("Removed {}.", hook.path.display()),
        (false, _) => println!("docmend's hook is not installed here."),
    }
    Ok(Exit::Clean)
}
