//! Hands input to egui at most one click at a time.
//!
//! egui tests all of a frame's clicks against the pointer's last position. If frames are slow, a
//! click that is followed by a move or by another click would be lost.

use egui::Event;

/// The input events that egui has not yet been given, the oldest first.
#[derive(Default)]
pub(super) struct InputQueue(Vec<Event>);

impl InputQueue {
    /// Adds the `new` events, and returns the events for the next frame. Those end with the first
    /// release of a mouse button, if there is one.
    pub fn next_batch(&mut self, new: Vec<Event>) -> Vec<Event> {
        self.0.extend(new);
        let release = self
            .0
            .iter()
            .position(|event| matches!(event, Event::PointerButton { pressed: false, .. }));
        self.0
            .drain(..release.map_or(self.0.len(), |index| index + 1))
            .collect()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_frame_gets_one_click_and_nothing_is_dropped() {
        let click = |x: f32| {
            let (pos, button, modifiers) = (
                egui::pos2(x, 0.0),
                egui::PointerButton::Primary,
                Default::default(),
            );
            let change = |pressed: bool| Event::PointerButton {
                pos,
                button,
                pressed,
                modifiers,
            };
            vec![Event::PointerMoved(pos), change(true), change(false)]
        };
        let mut queue = InputQueue::default();
        assert_eq!(
            queue.next_batch([click(1.0), click(2.0)].concat()),
            click(1.0)
        );
        assert_eq!(queue.next_batch(vec![Event::PointerGone]), click(2.0));
        assert_eq!(queue.next_batch(Vec::new()), [Event::PointerGone]);
        assert!(queue.is_empty());
    }
}
