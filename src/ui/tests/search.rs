//! Tests the search page, from the user's action through the worker's search to the board and the
//! clipboard. A `Rig` joins the window's model to the worker's player without a window.

use super::rig::Rig;
use crate::census::Census;
use crate::playback::{Command, SoupGoal};
use crate::progress::Progress;
use crate::testing::recipe;
use crate::ui::action::{SearchAction, Tab};
use crate::ui::model::dialogs::Question;
use crate::ui::model::search::is_search;
use crate::ui::{Action, Effect, Purpose};
use crate::{Cell, Symmetry, search};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

const PULSAR: &str = "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401";

impl Rig {
    fn search(&mut self, action: SearchAction) {
        self.act(Action::Search(action));
    }

    fn start_search(&mut self) {
        self.act(Action::ShowTab(Tab::Search));
        self.search(SearchAction::Start {
            symmetry: Symmetry::C1,
            root: "k_test".into(),
        });
    }

    fn soups(&self) -> u64 {
        self.model
            .search
            .record()
            .map_or(0, |record| record.haul.soups)
    }

    /// Lets the search go on until it has this many soups or fails, and then pauses it.
    fn pause_search_at(&mut self, soups: u64) {
        while self.model.requests.is_pending(is_search) {
            if self.soups() >= soups {
                self.search(SearchAction::Pause);
            }
            std::thread::sleep(std::time::Duration::from_millis(10));
            self.wait(1);
        }
    }

    fn copied(&mut self, action: SearchAction) -> String {
        self.search(action);
        match self.effects.pop() {
            Some(Effect::SetClipboard(text, None)) => text,
            other => panic!("{other:?}"),
        }
    }
}

/// Returns a rig with a search that is paused after at least this many soups.
fn searched(soups: u64) -> Rig {
    let mut rig = Rig::generated(recipe(50, 50, "Life"));
    rig.start_search();
    rig.pause_search_at(soups);
    rig
}

#[test]
fn a_find_is_played_to_where_it_appears_and_can_be_copied() {
    let mut rig = searched(2000);
    let objects = &rig.model.search.record().unwrap().haul.objects;
    let soups = objects
        .iter()
        .find(|object| object.apgcode == PULSAR)
        .unwrap()
        .soups
        .clone();
    rig.search(SearchAction::Open(
        soups[0].clone(),
        SoupGoal::Object(PULSAR.into()),
    ));
    assert!(rig.model.status.is_running && rig.model.search.sighted(&rig.model.status).is_none());
    while rig.model.status.is_running {
        rig.wait(1);
    }
    let sighting = rig
        .model
        .search
        .open_soup
        .as_ref()
        .unwrap()
        .sighting
        .clone()
        .unwrap();
    assert_eq!(rig.model.status.generation, sighting.generation);
    assert!(rig.model.search.sighted(&rig.model.status).is_some());
    rig.send(Command::Seek(sighting.generation + 300));
    let census = Census::take(&rig.world(), &Progress::default()).unwrap();
    let pulsars = census
        .entries
        .iter()
        .find(|entry| entry.kind.key() == PULSAR)
        .unwrap();
    assert_eq!(pulsars.finds.get(0), Some(sighting.find));

    assert_eq!(rig.copied(SearchAction::CopySoup), soups[0]);
    assert_eq!(rig.copied(SearchAction::CopyApgcode), PULSAR);
    let pulsar = crate::testing::read(&rig.copied(SearchAction::CopyPattern));
    assert_eq!(
        Census::take(&pulsar, &Progress::default()).unwrap().entries[0]
            .kind
            .key(),
        PULSAR
    );
    rig.search(SearchAction::NextSoup);
    assert_eq!(rig.model.status.name, Some(format!("{} (C1)", soups[1])));
}

#[test]
fn a_search_resumes_and_is_saved_in_the_form_that_the_command_line_resumes() {
    let mut rig = searched(1);
    let paused_at = rig.soups();
    rig.search(SearchAction::Resume);
    rig.pause_search_at(paused_at + 1);
    assert!(rig.soups() > paused_at);
    rig.act(Action::Chose(Purpose::Search, rig.path("haul")));
    let saved = search::read(&rig.path("haul.json")).unwrap();
    assert_eq!(saved.haul, rig.model.search.record().unwrap().haul);
    rig.search(SearchAction::Discard);
    assert_eq!(rig.soups(), 0);
}

#[test]
fn a_click_on_a_find_asks_before_it_replaces_unsaved_edits() {
    let mut rig = searched(1);
    rig.paint(3, 3, Cell::Alive);
    rig.paint(3, 3, Cell::Dead);
    rig.search(SearchAction::Open("k_test0".into(), SoupGoal::Never));
    assert!(matches!(
        rig.model.dialogs.question,
        Some(Question::SaveFirst(_))
    ));
    assert!(rig.model.status.size.is_some());
}

#[test]
fn a_rule_that_cannot_be_searched_says_why() {
    for (rule, reason) in [("Seeds", "explode"), ("345/2/4", "two-state")] {
        let mut rig = Rig::generated(recipe(50, 50, rule));
        rig.start_search();
        rig.pause_search_at(1);
        assert!(
            rig.has_said(reason) && rig.model.search.record().is_none(),
            "{rule}"
        );
    }
}

#[test]
fn the_page_lists_the_rarest_object_first_and_shows_the_soups() {
    let model = searched(1).model;
    let rarest = model
        .search
        .record()
        .unwrap()
        .haul
        .objects
        .last()
        .unwrap()
        .clone();
    let preview = model.search.report.as_ref().unwrap().previews[0]
        .soup
        .clone();
    let mut harness = Harness::builder()
        .with_size([800.0, 600.0])
        .build_ui_state(super::rig::interface(), model);
    harness.get_by_label(&format!("Open {preview}"));
    harness
        .get_by_label(&format!(
            "Visit {}",
            rarest.name.as_ref().unwrap_or(&rarest.apgcode)
        ))
        .click();
    harness.run_steps(3);
    let is_wanted = |command: &Command| {
        matches!(command, Command::OpenSoup(_, soup, SoupGoal::Object(apgcode))
            if *soup == rarest.soups[0] && *apgcode == rarest.apgcode)
    };
    assert!(harness.state().requests.is_pending(is_wanted));
}
