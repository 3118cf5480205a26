//! Lays out the terminal: the arena, the panel, the notices and the menu.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::prelude::{Buffer, Layout, Line, Rect, Size, Stylize, Text, Widget};
use ratatui::widgets::{Block, Clear, Paragraph, Wrap};

use crate::app::App;
use crate::screen::ScreenState;
use crate::world::Outcome;
use crate::{arena, hud};

const PANEL_WIDTH: u16 = 21;
const NOTICE_HEIGHT: u16 = 3;

const MENU: [(ScreenState, &str); 5] = [
    (ScreenState::Resume, "Resume"),
    (ScreenState::Save, "Save"),
    (ScreenState::Load, "Load"),
    (ScreenState::Restart, "New game"),
    (ScreenState::Leave, "Quit"),
];

impl App {
    /// Whether a terminal of this size can show the game.
    #[must_use]
    pub fn fits(size: Size) -> bool {
        let needed = needed_size();
        size.width >= needed.width && size.height >= needed.height
    }
}

fn needed_size() -> Size {
    let arena = arena::size();
    Size::new(arena.width + 1 + PANEL_WIDTH, arena.height + NOTICE_HEIGHT)
}

impl Widget for &App {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        if !App::fits(area.as_size()) {
            let message = format!("The terminal is too small. The game needs {}.", needed_size());
            return Paragraph::new(message).wrap(Wrap { trim: true }).render(area, buffer);
        }
        let Size { width, height } = arena::size();
        let [top, bottom] = area.layout(&Layout::vertical([Length(height), Fill(1)]));
        let [left, right] = top.layout(&Layout::horizontal([Length(width), Fill(1)]).spacing(1));
        arena::render(self.game(), left, buffer);
        hud::text(self.game()).render(right, buffer);
        Paragraph::new(notices(self)).wrap(Wrap { trim: false }).render(bottom, buffer);
        if let Some(text) = dialog(self) {
            render_dialog(text, left, buffer);
        }
    }
}

fn notices(app: &App) -> Text<'static> {
    let inspector =
        app.game().inspector_url.iter().map(|url| Line::from(format!("Inspector: {url}")));
    let notice = match &app.session.notice {
        _ if app.screen.is_in(ScreenState::Rewinding) => Text::from("<< Rewinding").light_cyan(),
        Ok(news) => Text::from(news.clone()).green(),
        Err(error) => Text::from(format!("{error:#}")).light_red(),
    };
    inspector.chain(notice.lines.into_iter().map(|line| line.style(notice.style))).collect()
}

fn dialog(app: &App) -> Option<Text<'static>> {
    if app.screen.is_in(ScreenState::Menu) {
        let item = |(state, label): (_, &'static str)| {
            if app.screen.is_in(state) {
                format!("> {label} <").yellow().bold()
            } else {
                label.into()
            }
        };
        return Some(MENU.into_iter().map(item).collect());
    }
    app.game().world().outcome.map(|outcome| match outcome {
        Outcome::Won => Text::from("You have won!\nesc: menu").light_green(),
        Outcome::Lost => Text::from("You have died.\nr: rewind  esc: menu").light_red(),
    })
}

fn render_dialog(text: Text, area: Rect, buffer: &mut Buffer) {
    let height = u16::try_from(text.height() + 2).unwrap_or(area.height);
    let area = area.centered(Length(26), Length(height));
    Clear.render(area, buffer);
    Paragraph::new(text).centered().block(Block::bordered()).render(area, buffer);
}
