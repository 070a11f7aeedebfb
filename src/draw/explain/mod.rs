//! A cell decomposition, drawn as a tree: in the terminal, as a picture, and for a LaTeX document.

mod boards;
mod latex;
mod layout;
mod picture;
mod text;
