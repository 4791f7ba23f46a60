//! K3, on the machine and compiled.

mod examples;
mod generate;
mod library;
mod manual;
mod peers;
mod programs;
mod project;
mod random;
mod wrong;
