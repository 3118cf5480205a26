//! Playing the scripts of the inspector's page.

use std::collections::VecDeque;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};

use fsm_formats::files::Functions;
use fsm_inspector::{Log, Playback};
use fsm_template::ast::Template;
use fsm_template::{Diagnostics, Dialect, Value, check};

use super::player::{Player, Verbosity};
use super::step::Step;
use crate::script_lines::STEP_BUDGET;

/// The commands that the page is shown.
const KEPT: usize = 30;

pub(crate) struct Sandbox {
    pub(crate) functions: Functions,
    pub(crate) seed: u64,
}

impl fsm_inspector::Sandbox for Sandbox {
    fn play(&self, template: &Value, script: &[String]) -> Result<Playback, String> {
        let (mut player, checked) = self.start(template)?;
        let (log, now) = (Arc::new(Mutex::new(Log::default())), Arc::new(AtomicU64::new(0)));
        let (notes, clock) = (Arc::clone(&log), Arc::clone(&now));
        player.machine.set_inspector(move |seen| {
            notes.lock().unwrap_or_else(PoisonError::into_inner).note(clock.load(Relaxed), seen);
        });
        let mut commands = VecDeque::new();
        keep_commands(&player, &mut commands);
        for step in single_steps(script)? {
            now.store(player.tick + u64::from(matches!(step, Step::Tick(_))), Relaxed);
            player.apply(step)?;
            keep_commands(&player, &mut commands);
        }
        let view = player.machine.view().by_name();
        let machine = fsm_inspector::Detail::new(
            &fsm_inspector::Machine::new(&view),
            &checked,
            &log.lock().unwrap_or_else(PoisonError::into_inner),
        );
        Ok(Playback { tick: player.tick, machine, commands: commands.into() })
    }
}

impl Sandbox {
    fn start(&self, template: &Value) -> Result<(Player, Template), String> {
        let mut problems = Diagnostics::default();
        let checked = check(template, Dialect::default(), &mut problems);
        if problems.prevents_start() {
            return Err("the template has errors".into());
        }
        let loaded =
            Player::load(template.clone(), &self.functions).map_err(|it| it.to_string())?;
        let player = Player::start(&loaded, &checked, self.seed, Verbosity::Quiet);
        Ok((player.map_err(|error| error.to_string())?, checked))
    }
}

/// Each tick on its own, so that what happens in it can be dated.
fn single_steps(script: &[String]) -> Result<impl Iterator<Item = Step<'_>>, String> {
    let steps = script.iter().filter_map(|line| Step::parse(line).transpose());
    let steps = steps.map(|step| {
        Ok(match step? {
            Step::Tick(count) => (Step::Tick(1), usize::try_from(count).unwrap_or(usize::MAX)),
            other => (other, 1),
        })
    });
    let steps = steps.collect::<Result<Vec<_>, String>>()?;
    if steps.iter().fold(0, |all, (_, count)| count.saturating_add(all)) > STEP_BUDGET {
        return Err(format!("the page plays at most {STEP_BUDGET} ticks"));
    }
    Ok(steps.into_iter().flat_map(|(step, count)| std::iter::repeat_n(step, count)))
}

fn keep_commands(player: &Player, kept: &mut VecDeque<(u64, String)>) {
    for command in player.entries().iter().filter_map(super::journal::Entry::command) {
        kept.drain(..(kept.len() + 1).saturating_sub(KEPT));
        kept.push_back((player.tick, command.to_owned()));
    }
}
