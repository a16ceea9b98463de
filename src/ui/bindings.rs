//! Holds the table of keyboard shortcuts, and looks up the `Action` (the user's request) for a key
//! event. The help dialog, the menus and the tooltips take their labels and keys from the same
//! table, so they agree with what the keys do.

use super::action::{
    Action, CensusAction, ClipboardUse, Dialog, EditAction, Purpose, RuleAction, Switch, Tab, Tool,
};
use crate::board::State;
use crate::board::orientation::Turn;
use crate::playback::Command;
use egui::os::OperatingSystem;
use egui::{Event, Key};
use std::sync::LazyLock;

/// A key press that triggers a shortcut.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Trigger {
    /// A typed character, in lower case. It matches the character rather than the key, so that it
    /// works on any keyboard layout.
    Typed(char),
    /// A key that is pressed without Ctrl. Shift makes no difference.
    Plain(Key),
    /// A key that is pressed with Ctrl, or with Cmd on macOS.
    Control(Key),
    ControlShift(Key),
}

impl std::fmt::Display for Trigger {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let control = if cfg!(target_os = "macos") {
            "Cmd"
        } else {
            "Ctrl"
        };
        match self {
            Self::Typed(character) => write!(f, "{}", character.to_ascii_uppercase()),
            Self::Plain(key) => f.write_str(key.name()),
            Self::Control(key) => write!(f, "{control}+{}", key.name()),
            Self::ControlShift(key) => write!(f, "{control}+Shift+{}", key.name()),
        }
    }
}

/// A shortcut, with the action that it asks for and the label that menus and help give it.
pub(super) struct Binding {
    triggers: Vec<Trigger>,
    pub action: Action,
    pub label: &'static str,
}

impl Binding {
    /// Returns the name of the first trigger, which is the only one that is shown to the user.
    pub fn key(&self) -> String {
        self.triggers[0].to_string()
    }
}

/// A heading of the help dialog, and the shortcuts under it.
pub(super) type Group = (&'static str, Vec<Binding>);

/// All the shortcuts, in the groups in which the help dialog lists them.
pub(super) static GROUPS: LazyLock<Vec<Group>> = LazyLock::new(|| {
    use Action::{Browse, Do, Edit, Open, Pan, Toggle, Zoom};
    use EditAction::{Paint, Use};
    use Trigger::{Control, ControlShift, Plain, Typed};
    let bind = |triggers: &[Trigger], action, label| Binding {
        triggers: triggers.into(),
        action,
        label,
    };
    let run = vec![
        bind(
            &[Plain(Key::Enter)],
            Do(Command::TogglePlay),
            "Run or pause",
        ),
        bind(&[Plain(Key::Space)], Do(Command::Step), "Step"),
        bind(&[Plain(Key::Backspace)], Do(Command::StepBack), "Step back"),
        bind(&[Typed('+'), Typed('=')], Action::Faster, "Faster"),
        bind(&[Typed('-'), Typed('_')], Action::Slower, "Slower"),
        bind(&[Control(Key::R)], Do(Command::Reset), "Back to the start"),
        bind(&[Typed('s')], Do(Command::Solve), "Solve barrier death now"),
    ];
    let compare = vec![
        bind(
            &[Typed('c')],
            Action::ToggleLockstep,
            "Check against the CPU",
        ),
        bind(
            &[Typed('d')],
            Toggle(Switch::SideBySide),
            "Side by side, or one pane",
        ),
        bind(&[Typed('t')], Action::ToggleRace, "Race two engines"),
        bind(
            &[Typed('u')],
            Action::ToggleUnionFind,
            "Union-find on or off",
        ),
        bind(
            &[Typed('w')],
            Do(Command::Sweep),
            "Chart how the engines scale",
        ),
        bind(
            &[Typed('e')],
            Action::ToggleExpected,
            "Check against a file",
        ),
    ];
    let look = vec![
        bind(&[Typed('f')], Do(Command::FindExtent), "Fit everything"),
        bind(&[Typed('a')], Toggle(Switch::AutoFit), "Follow the pattern"),
        bind(&[Typed(']')], Zoom(2.0, None), "Zoom in"),
        bind(&[Typed('[')], Zoom(0.5, None), "Zoom out"),
        bind(&[Plain(Key::ArrowLeft)], Pan([0.2, 0.0]), "Look left"),
        bind(&[Plain(Key::ArrowRight)], Pan([-0.2, 0.0]), "Look right"),
        bind(&[Plain(Key::ArrowUp)], Pan([0.0, 0.2]), "Look up"),
        bind(&[Plain(Key::ArrowDown)], Pan([0.0, -0.2]), "Look down"),
        bind(
            &[Typed('b')],
            Do(Command::FindBusiest),
            "Fly to the next busiest region",
        ),
        bind(&[Control(Key::G)], Open(Dialog::GoTo), "Go to a position…"),
        bind(&[Typed('v')], Action::NextView, "Next view"),
        bind(&[Typed('m')], Toggle(Switch::Magnifier), "Magnifier"),
        bind(&[Typed('g')], Toggle(Switch::Plot), "Population plot"),
        bind(
            &[Typed('r')],
            Toggle(Switch::ReducedFlicker),
            "Reduced flicker",
        ),
    ];
    let census = vec![
        bind(&[Typed('k')], Action::ToggleCensus, "Census"),
        bind(
            &[Typed('.')],
            Action::Census(CensusAction::Next),
            "Next of the chosen kind",
        ),
        bind(
            &[Typed(',')],
            Action::Census(CensusAction::Previous),
            "Previous of the chosen kind",
        ),
        bind(
            &[Typed('l')],
            Action::Census(CensusAction::Follow),
            "Follow a spaceship",
        ),
        bind(
            &[Plain(Key::F10)],
            Action::ShowTab(Tab::Search),
            "Soup search",
        ),
    ];
    let rules = vec![
        bind(&[Plain(Key::F7)], Action::ShowTab(Tab::Rule), "Rule editor"),
        bind(
            &[ControlShift(Key::H)],
            Action::Rule(RuleAction::Surprise),
            "Surprise me with a rule",
        ),
        bind(
            &[ControlShift(Key::M)],
            Action::Rule(RuleAction::Mutate),
            "Mutate the rule",
        ),
        bind(
            &[ControlShift(Key::B)],
            Action::Rule(RuleAction::Back),
            "Back to the last rule",
        ),
    ];
    let tools = vec![
        bind(&[Plain(Key::F5)], Edit(Use(Tool::Pan)), "Move"),
        bind(
            &[Plain(Key::F2)],
            Edit(Use(Tool::Draw)),
            "Draw; a click toggles a cell",
        ),
        bind(&[Plain(Key::F3)], Edit(Use(Tool::Line)), "Draw a line"),
        bind(
            &[Plain(Key::F6)],
            Edit(Use(Tool::Rectangle)),
            "Draw a rectangle",
        ),
        bind(
            &[Plain(Key::F4)],
            Edit(Use(Tool::Select)),
            "Select; drag inside to move it",
        ),
        bind(&[Typed('1')], Edit(Paint(State::Alive)), "Paint live cells"),
        bind(&[Typed('2')], Edit(Paint(State::Dead)), "Paint dead cells"),
        bind(&[Typed('3')], Edit(Paint(State::Barrier)), "Paint walls"),
        bind(
            &[Typed('4')],
            Edit(Paint(State::Dying(2))),
            "Paint dying cells",
        ),
    ];
    let edit = vec![
        bind(&[Control(Key::Z)], Do(Command::Undo), "Undo"),
        bind(
            &[ControlShift(Key::Z), Control(Key::Y)],
            Do(Command::Redo),
            "Redo",
        ),
        bind(
            &[Control(Key::A)],
            Edit(EditAction::SelectAll),
            "Select all",
        ),
        bind(&[Control(Key::X)], Edit(EditAction::Cut), "Cut"),
        bind(&[Control(Key::C)], Edit(EditAction::Copy), "Copy"),
        bind(
            &[Control(Key::V)],
            Action::AskForClipboard(ClipboardUse::Paste),
            "Paste",
        ),
        bind(
            &[Plain(Key::Delete)],
            Edit(EditAction::Clear),
            "Clear the selection",
        ),
        bind(
            &[Control(Key::F)],
            Edit(EditAction::Fill),
            "Fill the selection",
        ),
        bind(
            &[Typed('i')],
            Edit(EditAction::Invert),
            "Invert the selection",
        ),
        bind(
            &[Typed('5')],
            Edit(EditAction::Randomise),
            "Randomise the selection",
        ),
        bind(
            &[Control(Key::K)],
            Edit(EditAction::Crop),
            "Crop to the selection",
        ),
        bind(
            &[Typed('x')],
            Edit(EditAction::Turn(Turn::FlipAcross)),
            "Flip left to right",
        ),
        bind(
            &[Typed('y')],
            Edit(EditAction::Turn(Turn::FlipDown)),
            "Flip top to bottom",
        ),
        bind(
            &[Typed('<')],
            Edit(EditAction::Turn(Turn::Anticlockwise)),
            "Turn anticlockwise",
        ),
        bind(
            &[Typed('>')],
            Edit(EditAction::Turn(Turn::Clockwise)),
            "Turn clockwise",
        ),
        bind(
            &[Typed('j')],
            Edit(EditAction::StepAlone),
            "Step the piece alone",
        ),
    ];
    let files = vec![
        bind(&[Typed('o')], Open(Dialog::Gallery), "Gallery…"),
        bind(
            &[ControlShift(Key::N)],
            Open(Dialog::NewBoard),
            "New board…",
        ),
        bind(
            &[Typed('n'), Control(Key::N)],
            Action::Reseed,
            "The same with a new seed",
        ),
        bind(
            &[ControlShift(Key::R)],
            Open(Dialog::Resize),
            "Size and edges…",
        ),
        bind(&[Control(Key::O)], Browse(Purpose::Open), "Open…"),
        bind(
            &[ControlShift(Key::O)],
            Action::AskForClipboard(ClipboardUse::Open),
            "Open the clipboard",
        ),
        bind(&[Control(Key::S)], Action::Save, "Save"),
        bind(&[ControlShift(Key::S)], Browse(Purpose::Save), "Save as…"),
        bind(
            &[Control(Key::E)],
            Open(Dialog::Export),
            "Export a picture or GIF…",
        ),
        bind(
            &[Plain(Key::F12)],
            Browse(Purpose::Picture),
            "Save the view as a picture…",
        ),
        bind(
            &[Plain(Key::F9)],
            Browse(Purpose::Recording),
            "Record the view as a GIF…",
        ),
        bind(
            &[ControlShift(Key::L)],
            Action::CopyCommand,
            "Copy as a command",
        ),
    ];
    let window = vec![
        bind(&[Typed('p')], Toggle(Switch::Panel), "Panels and menus"),
        bind(
            &[Plain(Key::F11)],
            Toggle(Switch::Fullscreen),
            "Full screen",
        ),
        bind(&[Plain(Key::F8)], Toggle(Switch::Ambient), "Ambient mode"),
        bind(
            &[
                Control(Key::Plus),
                Control(Key::Equals),
                ControlShift(Key::Plus),
            ],
            Action::ScaleInterface(1),
            "Larger interface",
        ),
        bind(
            &[Control(Key::Minus)],
            Action::ScaleInterface(-1),
            "Smaller interface",
        ),
        bind(
            &[Control(Key::Num0)],
            Action::ScaleInterface(0),
            "Usual interface size",
        ),
        bind(&[Typed('?'), Plain(Key::F1)], Toggle(Switch::Help), "Help"),
        bind(&[Plain(Key::Escape)], Action::Escape, "Cancel"),
        bind(&[Control(Key::Q)], Action::Quit, "Quit"),
    ];
    vec![
        ("Run", run),
        ("Look", look),
        ("Rules", rules),
        ("Census", census),
        ("Compare", compare),
        ("Tools", tools),
        ("Edit", edit),
        ("Boards and files", files),
        ("Window", window),
    ]
});

fn all() -> impl Iterator<Item = &'static Binding> {
    GROUPS.iter().flat_map(|(_, bindings)| bindings)
}

/// Returns a tooltip such as "Step (Space)", if `action` has a shortcut.
pub(super) fn hint(action: &Action) -> Option<String> {
    of(action).map(|binding| {
        format!(
            "{} ({})",
            binding.label.trim_end_matches('…'),
            binding.key()
        )
    })
}

/// Returns the shortcut for `action`, if it has one.
pub(super) fn of(action: &Action) -> Option<&'static Binding> {
    all().find(|binding| binding.action == *action)
}

/// Returns the action of an arrow key while there is a piece to move, which is a pasted pattern or
/// a selection. With `is_pasting`, Enter places the pattern. These keys then lose their usual meanings.
pub(super) fn action_on_piece(event: &Event, is_pasting: bool) -> Option<Action> {
    let Event::Key {
        key,
        pressed: true,
        modifiers,
        ..
    } = event
    else {
        return None;
    };
    let far = if modifiers.shift { 10 } else { 1 };
    Some(Action::Edit(match key {
        Key::Enter if is_pasting => EditAction::Place,
        Key::ArrowLeft => EditAction::Nudge([-far, 0]),
        Key::ArrowRight => EditAction::Nudge([far, 0]),
        Key::ArrowUp => EditAction::Nudge([0, -far]),
        Key::ArrowDown => EditAction::Nudge([0, far]),
        _ => return None,
    }))
}

/// Returns the action of a key that has another meaning while there is a selection. The key that a Mac
/// calls Delete arrives as Backspace.
pub(super) fn action_on_selection(event: &Event, system: OperatingSystem) -> Option<Action> {
    let is_backspace = matches!(
        event,
        Event::Key {
            key: Key::Backspace,
            pressed: true,
            ..
        }
    );
    (is_backspace && system == OperatingSystem::Mac).then_some(Action::Edit(EditAction::Clear))
}

/// Returns the action whose shortcut `event` triggers.
///
/// `previous` is the event before it, which for typed text is the press of the key that typed it.
/// On a layout with no Latin letters, egui names that key as a US keyboard does, so shortcuts go by
/// the key's position.
pub(super) fn action_for(event: &Event, previous: Option<&Event>) -> Option<Action> {
    let trigger = match event {
        // The clipboard shortcuts arrive as events of their own, and not as key presses.
        Event::Copy => return Some(Action::Edit(EditAction::Copy)),
        Event::Cut => return Some(Action::Edit(EditAction::Cut)),
        Event::Paste(text) => return Some(ClipboardUse::Paste.action(text.clone())),
        Event::Text(text) if !text.is_ascii() => match previous? {
            Event::Key {
                key: Key::Comma,
                modifiers,
                ..
            } if modifiers.shift => Trigger::Typed('<'),
            Event::Key {
                key: Key::Period,
                modifiers,
                ..
            } if modifiers.shift => Trigger::Typed('>'),
            // Only letters from Greek (U+0370) onwards stand for their keys. A Latin layout has its
            // own key for each shortcut, so its accented letters trigger nothing.
            Event::Key {
                key, pressed: true, ..
            } if text
                .chars()
                .all(|character| character >= '\u{370}' && character.is_alphabetic()) =>
            {
                Trigger::Typed(
                    key.symbol_or_name()
                        .parse::<char>()
                        .ok()?
                        .to_ascii_lowercase(),
                )
            }
            _ => return None,
        },
        Event::Text(text) => Trigger::Typed(text.parse::<char>().ok()?.to_ascii_lowercase()),
        Event::Key {
            key,
            pressed: true,
            modifiers,
            repeat,
            ..
        } if !(modifiers.alt || *repeat && *key == Key::Enter) => {
            match (modifiers.command, modifiers.shift) {
                (true, true) => Trigger::ControlShift(*key),
                (true, false) => Trigger::Control(*key),
                (false, _) => Trigger::Plain(*key),
            }
        }
        _ => return None,
    };
    all()
        .find(|binding| binding.triggers.contains(&trigger))
        .map(|binding| binding.action.clone())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_has_two_meanings() {
        let triggers: Vec<&Trigger> = all().flat_map(|binding| &binding.triggers).collect();
        assert!(
            triggers
                .iter()
                .enumerate()
                .all(|(index, trigger)| !triggers[..index].contains(trigger))
        );
    }

    #[test]
    fn a_letter_of_another_alphabet_stands_for_its_key() {
        let typed = |key, text: &str| {
            let press = Event::Key {
                key,
                physical_key: Some(key),
                pressed: true,
                repeat: false,
                modifiers: Default::default(),
            };
            action_for(&Event::Text(text.into()), Some(&press))
        };
        assert_eq!(typed(Key::T, "е"), Some(Action::ToggleRace));
        assert_eq!(typed(Key::OpenBracket, "х"), Some(Action::Zoom(0.5, None)));
        assert_eq!(typed(Key::OpenBracket, "ü"), None);
    }

    #[test]
    fn the_manual_lists_every_key() {
        let manual =
            std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/window.md"))
                .unwrap();
        let missing: Vec<String> = all()
            .map(|binding| binding.key().replace("Cmd", "Ctrl"))
            .filter(|key| !manual.contains(&format!("`{key}`")))
            .collect();
        assert_eq!(missing, [""; 0]);
    }
}
