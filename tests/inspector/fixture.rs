//! The game that the browser tests attach to, for what the village lacks: `inspector_fixture FILE`.

use std::error::Error;
use std::thread::sleep;
use std::time::Duration;

use fsm_runtime::template::{files, snbt};
use fsm_runtime::{Bindings, Inspector, Runtime};

const IMP: &str = "{ initial: flying, states: [{ name: flying, transitions: [{ on: land, to: landed }] }, { name: landed, final: true }] }";

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("it needs a file")?;
    let mut bindings = Bindings::<(), u32>::new();
    bindings.command("dawdle", |_| sleep(Duration::from_secs(6)));
    let mut runtime = Runtime::with_bindings(bindings);
    runtime.set_template("test:fsm imp", snbt::parse("imp", IMP)?)?;
    runtime.set_template("test:fsm boss", files::read(&path)?.template(None)?)?;
    runtime.init_as(0, "boss", "test:fsm boss", &mut ())?;
    println!("{}", runtime.inspect_with(Inspector::default().editing("test:fsm boss", path))?);
    loop {
        runtime.tick(&mut ())?;
        sleep(Duration::from_millis(20));
    }
}
