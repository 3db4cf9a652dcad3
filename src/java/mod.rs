//! Java source: its tokens, its declarations, and how two versions correspond.

mod change;
mod declaration;
mod file;
mod lexer;
mod lineage;
mod outline;
mod pair;
mod renames;
mod scope;
mod shape;
mod side;
mod skeleton;

pub use change::{CodeChange, WordUse};
pub use declaration::{Declaration, Kind, Member, Parameter, Visibility, erase, simple_name};
pub use file::{JavaFile, MAX_FILE_BYTES, Unreadable};
pub use lexer::{Token, TokenKind, is_keyword, lex};
pub use lineage::{FindClass, Lineage};
pub use pair::{Pair, pair};
pub use renames::{ListChange, Successor};
pub use scope::full_name;
pub use shape::Shape;
pub use side::{CodeToken, Role, Side};
