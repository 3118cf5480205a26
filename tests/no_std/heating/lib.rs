//! A vocabulary in another crate than its machine, with items that the machine's crate cannot name.

#![no_std]

struct Celsius(f32);

fn heat(temperature: &mut f32, Celsius(degrees): &Celsius) {
    *temperature = *degrees;
}

fsm_runtime::fsm_vocabulary! {
    /// What a heater can do.
    pub Heating for f32 {
        entity: u8,
        types: { Celsius(f32): Celsius },
        commands: { "heat to"(Celsius): heat },
    }
}
