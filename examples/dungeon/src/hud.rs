//! The panel beside the arena. All of it is read from the machines.

use std::iter::successors;

use ratatui::prelude::{Line, Span, Stylize, Text};

use crate::game::Game;
use crate::hero::{Hero, HeroState};
use crate::quest::{QUEST, Quest, QuestState};
use crate::world::{BRAIN, HERO};

const KEYS: &str = "\
arrows, wasd  move
j  attack  k  throw
space  dodge
e  drink   r  rewind
esc  menu";

pub(crate) fn text(game: &Game) -> Text<'static> {
    let keys = KEYS.lines().map(|line| Line::from(line).dark_gray()).collect();
    let sections = [hero(game), quest(game), Some(keys)];
    sections.into_iter().flatten().collect::<Vec<_>>().join(&Line::default()).into()
}

fn hero(game: &Game) -> Option<Vec<Line<'static>>> {
    let runtime = game.runtime();
    let hero = runtime.get(runtime.handle::<Hero>((HERO, BRAIN)).ok()?).ok()?;
    let activity = |region| {
        let leaf = successors(Some(region), |&state| hero.active_child(state)).last();
        row(&format!("{region:?}"), format!("{:?}", leaf.unwrap_or(region)).cyan())
    };
    Some(vec![
        row("Health", tally("♥", hero.vars().hp).light_red()),
        row("Potions", tally("!", hero.vars().potions).light_magenta()),
        activity(HeroState::Legs),
        activity(HeroState::Hands),
        activity(HeroState::Stamina),
    ])
}

fn quest(game: &Game) -> Option<Vec<Line<'static>>> {
    let runtime = game.runtime();
    let quest = runtime.get(runtime.handle::<Quest>(QUEST).ok()?).ok()?;
    if quest.is_in(QuestState::Showdown) {
        return showdown(game);
    }
    Some(vec![
        "Wake the lich".yellow().bold().into(),
        format!("Monsters to slay: {}", quest.vars().monsters_left).into(),
        format!("Runes to find: {}", quest.vars().runes_left).into(),
    ])
}

fn showdown(game: &Game) -> Option<Vec<Line<'static>>> {
    let (&boss, _) = game.world().bodies.iter().find(|&(&id, _)| game.has_tag(id, "boss"))?;
    let hint =
        if game.has_tag(boss, "shielded") { "Its guards shield it" } else { "Its shield is down" };
    Some(vec![
        "Slay the lich".yellow().bold().into(),
        format!("Its health: {}", game.var(boss, "hp")?).into(),
        hint.into(),
    ])
}

fn row(label: &str, value: Span<'static>) -> Line<'static> {
    Line::from(format!("{label:8}")) + value
}

fn tally(symbol: &str, count: i64) -> String {
    symbol.repeat(count.try_into().unwrap_or(0))
}
