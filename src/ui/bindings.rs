//! The keys. The help screen and every tooltip are made from this table.

use super::action::{Action, Purpose, Switch};
use super::survey::SurveyAction;
use super::tools::{Tool, Turn};
use crate::playback::Command;
use egui::{Event, Key};
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Trigger {
    /// Follows the character, not the key, so that it works on any layout.
    Typed(char),
    Plain(Key),
    Control(Key),
    ControlShift(Key),
}

impl std::fmt::Display for Trigger {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let control = if cfg!(target_os = "macos") { "Cmd" } else { "Ctrl" };
        match self {
            Self::Typed(character) => write!(f, "{}", character.to_ascii_uppercase()),
            Self::Plain(key) => f.write_str(key.name()),
            Self::Control(key) => write!(f, "{control}+{}", key.name()),
            Self::ControlShift(key) => write!(f, "{control}+Shift+{}", key.name()),
        }
    }
}

pub(super) struct Binding {
    triggers: Vec<Trigger>,
    pub action: Action,
    pub label: &'static str,
}

impl Binding {
    pub fn key(&self) -> String {
        self.triggers[0].to_string()
    }
}

pub(super) type Group = (&'static str, Vec<Binding>);

pub(super) static GROUPS: LazyLock<[Group; 4]> = LazyLock::new(|| {
    use Action::{Browse, Do, Pan, Toggle, Use, Zoom};
    use Trigger::{Control, ControlShift, Plain, Typed};
    let bind = |triggers: &[Trigger], action, label| Binding { triggers: triggers.into(), action, label };
    let run = vec![
        bind(&[Plain(Key::Enter)], Do(Command::TogglePlay), "Run or pause"),
        bind(&[Plain(Key::Space)], Do(Command::Step), "Step"),
        bind(&[Plain(Key::Backspace)], Do(Command::StepBack), "Step back"),
        bind(&[Typed('+'), Typed('=')], Action::Faster, "Faster"),
        bind(&[Typed('-'), Typed('_')], Action::Slower, "Slower"),
        bind(&[Control(Key::R)], Do(Command::Reset), "Back to the start"),
        bind(&[Typed('s')], Do(Command::Solve), "Solve barrier death now"),
        bind(&[Typed('c')], Action::ToggleCompare, "Check against the CPU"),
        bind(&[Typed('d')], Toggle(Switch::SideBySide), "Side by side, or one pane"),
        bind(&[Typed('t')], Action::ToggleRace, "Race two engines"),
        bind(&[Typed('u')], Action::ToggleUnionFind, "Union-find on or off"),
        bind(&[Typed('w')], Do(Command::Sweep), "Chart how the engines scale"),
        bind(&[Typed('e')], Action::ToggleExpected, "Check against a file"),
    ];
    let look = vec![
        bind(&[Typed('f')], Do(Command::FindExtent), "Fit"),
        bind(&[Typed(']')], Zoom(2.0, None), "Zoom in"),
        bind(&[Typed('[')], Zoom(0.5, None), "Zoom out"),
        bind(&[Plain(Key::ArrowLeft)], Pan([0.2, 0.0]), "Look left"),
        bind(&[Plain(Key::ArrowRight)], Pan([-0.2, 0.0]), "Look right"),
        bind(&[Plain(Key::ArrowUp)], Pan([0.0, 0.2]), "Look up"),
        bind(&[Plain(Key::ArrowDown)], Pan([0.0, -0.2]), "Look down"),
        bind(&[Typed('b')], Do(Command::FindBusiest), "Fly to the next busiest region"),
        bind(&[Typed('k')], Action::Survey(SurveyAction::ShowOrHide), "Census"),
        bind(&[Typed('.')], Action::Survey(SurveyAction::Next), "Next of the chosen kind"),
        bind(&[Typed(',')], Action::Survey(SurveyAction::Previous), "Previous of the chosen kind"),
        bind(&[Typed('l')], Action::Survey(SurveyAction::Follow), "Follow a spaceship"),
        bind(&[Typed('v')], Action::NextView, "Next view"),
        bind(&[Typed('m')], Toggle(Switch::Magnifier), "Magnifier"),
        bind(&[Typed('g')], Toggle(Switch::Plot), "Population plot"),
        bind(&[Typed('r')], Toggle(Switch::ReducedFlicker), "Reduced flicker"),
    ];
    let edit = vec![
        bind(&[Plain(Key::F5)], Use(Tool::Move), "Move"),
        bind(&[Plain(Key::F2)], Use(Tool::Draw), "Draw"),
        bind(&[Plain(Key::F4)], Use(Tool::Select), "Select"),
        bind(&[Control(Key::A)], Action::SelectAll, "Select all"),
        bind(&[Control(Key::X)], Action::Cut, "Cut"),
        bind(&[Control(Key::C)], Action::Copy, "Copy"),
        bind(&[Control(Key::V)], Action::AskForPaste, "Paste"),
        bind(&[Plain(Key::Delete)], Action::Clear, "Clear the selection"),
        bind(&[Typed('x')], Action::Turn(Turn::FlipAcross), "Flip the paste left to right"),
        bind(&[Typed('y')], Action::Turn(Turn::FlipDown), "Flip it top to bottom"),
        bind(&[Typed('<')], Action::Turn(Turn::Anticlockwise), "Turn it anticlockwise"),
        bind(&[Typed('>')], Action::Turn(Turn::Clockwise), "Turn it clockwise"),
        bind(&[Control(Key::Z)], Do(Command::Undo), "Undo"),
        bind(&[ControlShift(Key::Z), Control(Key::Y)], Do(Command::Redo), "Redo"),
    ];
    let window = vec![
        bind(&[Typed('n'), Control(Key::N)], Action::Reseed, "New board with a new seed"),
        bind(&[Control(Key::O)], Browse(Purpose::Open), "Open"),
        bind(&[Control(Key::S)], Action::Save, "Save"),
        bind(&[ControlShift(Key::S)], Browse(Purpose::Save), "Save as"),
        bind(&[Plain(Key::F12)], Browse(Purpose::Picture), "Save a picture"),
        bind(&[Plain(Key::F9)], Browse(Purpose::Recording), "Record a GIF"),
        bind(&[ControlShift(Key::L)], Action::CopyCommand, "Copy as a command"),
        bind(&[Typed('p')], Toggle(Switch::Panel), "Show or hide the panel"),
        bind(&[Plain(Key::F11)], Action::Fullscreen, "Full screen"),
        bind(&[Typed('?'), Plain(Key::F1)], Toggle(Switch::Help), "Help"),
        bind(&[Plain(Key::Escape)], Action::Escape, "Cancel"),
        bind(&[Control(Key::Q)], Action::Quit, "Quit"),
    ];
    [("Run", run), ("Look", look), ("Edit", edit), ("Files and window", window)]
});

fn all() -> impl Iterator<Item = &'static Binding> {
    GROUPS.iter().flat_map(|(_, bindings)| bindings)
}

/// "Step (Space)", for an action that has a key.
pub(super) fn hint(action: &Action) -> Option<String> {
    all().find(|binding| binding.action == *action).map(|binding| format!("{} ({})", binding.label, binding.key()))
}

pub(super) fn action_for(event: &Event) -> Option<Action> {
    let trigger = match event {
        // The clipboard keys arrive as events of their own.
        Event::Copy => return Some(Action::Copy),
        Event::Cut => return Some(Action::Cut),
        Event::Paste(text) => return Some(Action::Paste(text.clone())),
        Event::Text(text) => Trigger::Typed(text.parse::<char>().ok()?.to_ascii_lowercase()),
        Event::Key { key, pressed: true, modifiers, repeat, .. }
            if !(modifiers.alt || *repeat && *key == Key::Enter) =>
        {
            match (modifiers.command, modifiers.shift) {
                (true, true) => Trigger::ControlShift(*key),
                (true, false) => Trigger::Control(*key),
                (false, _) => Trigger::Plain(*key),
            }
        }
        _ => return None,
    };
    all().find(|binding| binding.triggers.contains(&trigger)).map(|binding| binding.action.clone())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_has_two_meanings() {
        let triggers: Vec<&Trigger> = all().flat_map(|binding| &binding.triggers).collect();
        assert!(triggers.iter().enumerate().all(|(index, trigger)| !triggers[..index].contains(trigger)));
    }

    #[test]
    fn the_manual_lists_every_key() {
        let manual = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/window.md")).unwrap();
        let missing: Vec<String> = all()
            .map(|binding| binding.key().replace("Cmd", "Ctrl"))
            .filter(|key| !manual.contains(&format!("`{key}`")))
            .collect();
        assert_eq!(missing, [""; 0]);
    }
}
