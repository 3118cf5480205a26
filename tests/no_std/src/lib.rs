//! Builds only if a compiled machine needs neither `std` nor `alloc`.
//!
//! A static library is a final product: `std` would bring a second panic handler, and `alloc` would
//! ask for an allocator.

#![no_std]

use fsm_runtime::fsm;

fsm! {
    /// Blinks until it is told to stop.
    pub Blinker for bool {
        initial: Blinking,
        signals: [Stop { code: u8 }],
        data: u8,
        states: [
            { name: Blinking, initial: Off, states: [
                { name: Off, on_enter: |cx| **cx = false, transitions: [{ after: 10, to: On }] },
                { name: On, on_enter: |cx| **cx = true, transitions: [{ when: { chance: 0.5 }, to: Off }] },
            ], transitions: [{ on: Stop, action: |cx, code| *cx.fsm.data = *code, to: Stopped }] },
            { name: Stopped, final: true },
        ],
    }
}

fsm! {
    /// Shoots until it is empty or hot, and keeps an early order to fire.
    pub Turret for f32 {
        params: { limit: 0.8 },
        vars: { ammo: { start: 6, range: [0, 6] }, wear: 0.0 },
        reads: [heat],
        inputs: { "heat": |cx| **cx },
        signals: { Fire: { rounds: int } },
        initial: Ready,
        endless: true,
        states: [
            { name: Ready, transitions: [
                { condition: always, if: ammo == 0, to: Cooling },
                { on: Fire, if: rounds > 0, action: { set: ammo -= rounds }, to: Firing },
                { if: heat > limit, to: Cooling },
            ] },
            { name: Firing, tags: [busy], defer: { signal: Fire, for: 6, room: 2 },
              on_tick: { set: wear += abs(heat) % 0.5 },
              transitions: [{ if: ticks >= 3 + floor(wear), to: Ready }] },
            { name: Cooling, tags: [busy], defer: Fire, vars: { rest: 10 },
              transitions: [{ after: "random(rest, rest + round(wear))", action: { set: ammo = 6 }, to: Ready }] },
        ],
    }
}

/// Refills a turret that cannot fire, and tells whether it has taken or kept the order.
pub fn fire(turret: &mut Turret, heat: &mut f32) -> bool {
    let order = TurretSignal::Fire { rounds: 2 };
    if !turret.can(&order, heat) && !turret.has_tag("busy") {
        turret.set_vars(TurretVars { ammo: 6, ..turret.vars() });
    }
    turret.tick(heat);
    turret.emit(order, heat)
}

fsm! {
    /// Heats once.
    pub Heater for f32 {
        vocabulary: heating::Heating,
        initial: Hot,
        states: [{ name: Hot, on_enter: "heat to 21.5", final: true }],
    }
}

#[panic_handler]
fn halt(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {
        core::hint::spin_loop();
    }
}
