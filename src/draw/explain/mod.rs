//! A cell decomposition, drawn as a tree: in the terminal, and as a picture.

mod layout;
mod picture;
mod text;
