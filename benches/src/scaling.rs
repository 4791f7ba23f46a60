//! How time and memory grow with the program. A ratio near 10 is linear.

use anyhow::Result;

use crate::measure::{Sysm, grouped};
use crate::shapes::{Language, Shape};

const SYSTEM_M_COMMANDS: [&[&str]; 3] = [&["check"], &["infer", "--no-verify"], &["infer"]];
const CPP_COMMANDS: [&[&str]; 2] = [&["check"], &["infer", "--refs"]];

pub fn table(sysm: &Sysm, shapes: &[Shape], shrink: u32) -> Result<()> {
    println!("| Shape | Size | Command | Time at 1/10 | Time | Ratio | Memory at 1/10 | Memory | Ratio |");
    println!("|---|---|---|--:|--:|--:|--:|--:|--:|");
    for &shape in shapes {
        let (name, size) = (shape.name(), shape.size(shrink));
        let (extension, commands) = match shape.language() {
            Language::SystemM => ("sysm", &SYSTEM_M_COMMANDS[..]),
            Language::Cpp => ("cpp", &CPP_COMMANDS[..]),
        };
        let paths = ["small", "large"].map(|which| sysm.scratch(&format!("{name}-{which}.{extension}")));
        shape.write(size / 10, &paths[0])?;
        shape.write(size, &paths[1])?;
        for &command in commands {
            let exit_code = if shape.is_safe() { 0 } else { 1 };
            let [small, large] =
                sysm.measure_in_turns(paths.each_ref().map(|path| sysm.command(command, path)), exit_code)?;
            println!(
                "| {name} | {} {} | `{}` | {:.3} s | {:.3} s | {:.1} | {:.0} MB | {:.0} MB | {:.1} |",
                grouped(size.into()),
                shape.unit(),
                command.join(" "),
                small.seconds,
                large.seconds,
                large.seconds / small.seconds,
                small.megabytes,
                large.megabytes,
                large.megabytes / small.megabytes,
            );
        }
    }
    Ok(())
}
