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

#[panic_handler]
fn halt(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {
        core::hint::spin_loop();
    }
}
