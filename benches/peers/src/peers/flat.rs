//! `signal-flat` in statig, smlang and rust-fsm.

pub(crate) use self::{with_rust_fsm::rust_fsm, with_smlang::smlang, with_statig::statig};

mod with_statig {
    use statig::prelude::*;

    use crate::peers::contender;
    use crate::workloads::flat::{Button, Counters};
    use crate::workloads::{Contender, digest, random_sequence};

    #[derive(Default)]
    struct Player(Counters);

    impl Player {
        fn go(&mut self, counter: usize, state: State) -> Outcome<State> {
            self.0[counter] += 1;
            Transition(state)
        }
    }

    #[state_machine(initial = "State::empty()")]
    impl Player {
        #[state]
        fn empty(&mut self, event: &Button) -> Outcome<State> {
            match event {
                Button::Eject => self.go(0, State::open()),
                Button::Detect => self.go(1, State::stopped()),
                _ => Handled,
            }
        }

        #[state]
        fn open(&mut self, event: &Button) -> Outcome<State> {
            match event {
                Button::Eject => self.go(2, State::empty()),
                _ => Handled,
            }
        }

        #[state]
        fn stopped(&mut self, event: &Button) -> Outcome<State> {
            match event {
                Button::Play => self.go(3, State::playing()),
                Button::Eject => self.go(4, State::open()),
                _ => Handled,
            }
        }

        #[state]
        fn playing(&mut self, event: &Button) -> Outcome<State> {
            match event {
                Button::Pause => self.go(5, State::paused()),
                Button::Stop => self.go(6, State::stopped()),
                Button::Seek => self.go(7, State::seeking()),
                _ => Handled,
            }
        }

        #[state]
        fn paused(&mut self, event: &Button) -> Outcome<State> {
            match event {
                Button::Play => self.go(8, State::playing()),
                Button::Stop => self.go(9, State::stopped()),
                _ => Handled,
            }
        }

        #[state]
        fn seeking(&mut self, event: &Button) -> Outcome<State> {
            match event {
                Button::Play => self.go(10, State::playing()),
                Button::Eject => self.go(11, State::open()),
                _ => Handled,
            }
        }
    }

    pub(crate) fn statig() -> impl Contender {
        let signals = random_sequence(Button::ALL);
        contender(
            Player::default().uninitialized_state_machine().init(),
            move |player| {
                for signal in &signals {
                    player.handle(signal);
                }
            },
            |player| digest(player.inner().0),
        )
    }
}

mod with_smlang {
    use crate::peers::contender;
    use crate::workloads::flat::Counters;
    use crate::workloads::{Contender, digest, random_sequence};

    smlang::statemachine! {
        derive_events: [Clone, Copy],
        transitions: {
            *Empty + Eject / count0 = Open,
            Empty + Detect / count1 = Stopped,
            Open + Eject / count2 = Empty,
            Stopped + Play / count3 = Playing,
            Stopped + Eject / count4 = Open,
            Playing + Pause / count5 = Paused,
            Playing + Stop / count6 = Stopped,
            Playing + Seek / count7 = Seeking,
            Paused + Play / count8 = Playing,
            Paused + Stop / count9 = Stopped,
            Seeking + Play / count10 = Playing,
            Seeking + Eject / count11 = Open,
        }
    }

    #[derive(Default)]
    struct Player(Counters);

    macro_rules! counters {
        ($($name:ident $counter:literal)*) => {$(
            fn $name(&mut self) -> Result<(), ()> {
                self.0[$counter] += 1;
                Ok(())
            }
        )*};
    }

    impl StateMachineContext for Player {
        counters!(count0 0 count1 1 count2 2 count3 3 count4 4 count5 5);
        counters!(count6 6 count7 7 count8 8 count9 9 count10 10 count11 11);
    }

    pub(crate) fn smlang() -> impl Contender {
        use Events::{Detect, Eject, Pause, Play, Seek, Stop};
        let signals = random_sequence([Eject, Detect, Play, Pause, Stop, Seek]);
        contender(
            StateMachine::new(Player::default()),
            move |player| {
                for &signal in &signals {
                    let _ = player.process_event(signal);
                }
            },
            |player| digest(player.context().0),
        )
    }
}

mod with_rust_fsm {
    use crate::peers::contender;
    use crate::workloads::flat::Counters;
    use crate::workloads::{Contender, digest, random_sequence};

    rust_fsm::state_machine! {
        #[derive(Clone, Copy)]
        player(Empty)

        Empty(Eject) => Open [Count0],
        Empty(Detect) => Stopped [Count1],
        Open(Eject) => Empty [Count2],
        Stopped(Play) => Playing [Count3],
        Stopped(Eject) => Open [Count4],
        Playing(Pause) => Paused [Count5],
        Playing(Stop) => Stopped [Count6],
        Playing(Seek) => Seeking [Count7],
        Paused(Play) => Playing [Count8],
        Paused(Stop) => Stopped [Count9],
        Seeking(Play) => Playing [Count10],
        Seeking(Eject) => Open [Count11],
    }

    fn counter(output: player::Output) -> usize {
        use player::Output;
        match output {
            Output::Count0 => 0,
            Output::Count1 => 1,
            Output::Count2 => 2,
            Output::Count3 => 3,
            Output::Count4 => 4,
            Output::Count5 => 5,
            Output::Count6 => 6,
            Output::Count7 => 7,
            Output::Count8 => 8,
            Output::Count9 => 9,
            Output::Count10 => 10,
            Output::Count11 => 11,
        }
    }

    pub(crate) fn rust_fsm() -> impl Contender {
        use player::Input::{Detect, Eject, Pause, Play, Seek, Stop};
        let signals = random_sequence([Eject, Detect, Play, Pause, Stop, Seek]);
        contender(
            (player::StateMachine::new(), Counters::default()),
            move |(player, counters)| {
                for signal in &signals {
                    if let Ok(Some(output)) = player.consume(signal) {
                        counters[counter(output)] += 1;
                    }
                }
            },
            |&(_, counters)| digest(counters),
        )
    }
}
