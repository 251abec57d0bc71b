//! glTF files, which these tests write themselves.

mod bad_files;
mod file;
mod loading;
