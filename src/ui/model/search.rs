//! Holds the state of the side panel's search page, and carries out its actions. The search itself runs
//! beside the worker, as one request that lasts until it is cancelled.

use super::messages::Messages;
use super::requests::Requests;
use super::viewport::Viewport;
use crate::census::Kind;
use crate::playback::{BoardId, Command, SearchReport, SoupGoal, Status, Track};
use crate::search::{Record, Search, Sighting};
use crate::ui::action::{Effect, SearchAction};
use crate::{Board, EngineKind, Result, playback};
use std::collections::HashMap;
use std::sync::Arc;

/// The cells that the camera shows around a soup and the place of its find, while the soup plays.
const PLAYING_MARGIN: i128 = 24;

/// A kind of object with its phases, for a row of the table.
pub(crate) struct Portrait {
    pub kind: Kind,
    pub phases: Vec<Board>,
}

/// The soup that the user has opened from the search.
pub(crate) struct OpenSoup {
    pub name: String,
    pub goal: SoupGoal,
    pub board: BoardId,
    /// The object that the soup plays to, if it plays to one.
    pub sighting: Option<Sighting>,
    /// Whether the soup has been played as far as the sighting.
    has_arrived: bool,
}

#[derive(Default)]
pub(crate) struct SearchPanel {
    /// The last report of the search. It is `None` until a search has started.
    pub report: Option<Arc<SearchReport>>,
    pub engine: EngineKind,
    /// The portrait of each kind that has been found, by apgcode.
    pub portraits: HashMap<String, Portrait>,
    pub open_soup: Option<OpenSoup>,
}

pub(crate) fn is_search(command: &Command) -> bool {
    matches!(command, Command::Search(..))
}

impl SearchPanel {
    pub fn record(&self) -> Option<&Arc<Record>> {
        self.report.as_ref().map(|report| &report.record)
    }

    pub fn note_report(&mut self, report: Arc<SearchReport>) {
        let Record { search, haul, .. } = &*report.record;
        let portray = |apgcode: &str| {
            let rule = search.rule.as_two_state()?;
            let kind = Kind::of_apgcode(apgcode, rule)?;
            let phases = kind.phases(rule).ok()?;
            Some((apgcode.to_owned(), Portrait { kind, phases }))
        };
        for object in &haul.objects {
            if !self.portraits.contains_key(&object.apgcode) {
                self.portraits.extend(portray(&object.apgcode));
            }
        }
        self.report = Some(report);
    }

    /// Returns the apgcode of the object that the open soup was opened for.
    pub fn chosen_apgcode(&self) -> Option<&str> {
        match &self.open_soup.as_ref()?.goal {
            SoupGoal::Object(apgcode) => Some(apgcode),
            _ => None,
        }
    }

    /// Returns the soups that are known to hold the chosen kind of object.
    pub fn soups_of_chosen(&self) -> &[String] {
        let mut objects = self
            .record()
            .into_iter()
            .flat_map(|record| &record.haul.objects);
        let chosen = objects.find(|object| Some(&*object.apgcode) == self.chosen_apgcode());
        chosen.map_or(&[], |object| &object.soups)
    }

    /// Returns the object that the open soup has been played to, once it is on the board.
    pub fn sighted(&self, status: &Status) -> Option<(&Kind, Track)> {
        let open = self
            .open_soup
            .as_ref()
            .filter(|open| open.board == status.board)?;
        let Sighting {
            generation,
            kind,
            find,
        } = open.sighting.as_ref()?;
        (status.generation >= *generation).then(|| (&**kind, Track::new(kind, *find, *generation)))
    }
}

/// The parts of the model that the search page's controls work on.
pub(super) struct SearchActions<'a> {
    pub search: &'a mut SearchPanel,
    pub viewport: &'a mut Viewport,
    pub requests: &'a mut Requests,
    pub messages: &'a mut Messages,
    pub status: &'a Status,
}

impl SearchActions<'_> {
    pub fn apply(&mut self, action: SearchAction) -> Result<()> {
        match action {
            SearchAction::Start { symmetry, root } => {
                let search = Search {
                    rule: self.status.rule,
                    symmetry,
                    root: Some(root)
                        .filter(|root| !root.is_empty())
                        .unwrap_or_else(Search::fresh_root),
                };
                search.check_rule()?;
                // The board would take a share of the processor or the GPU.
                self.requests.send(Command::Halt);
                self.run(Some(Arc::new(Record::new(search))));
            }
            SearchAction::UseEngine(engine) => self.search.engine = engine,
            SearchAction::Pause => drop(self.requests.cancel(is_search)),
            SearchAction::Resume => self.run(self.search.record().cloned()),
            SearchAction::Discard if self.requests.is_pending(is_search) => {}
            SearchAction::Discard => {
                *self.search = SearchPanel {
                    engine: self.search.engine,
                    ..SearchPanel::default()
                }
            }
            SearchAction::Open(soup, goal) => self.open(soup, goal),
            SearchAction::NextSoup => self.open_next_soup(),
            SearchAction::CopySoup | SearchAction::CopyApgcode | SearchAction::CopyPattern => {
                self.copy(&action)?
            }
        }
        Ok(())
    }

    /// Goes on with a search, unless one is running or has not quite stopped.
    fn run(&mut self, record: Option<Arc<Record>>) {
        if let Some(record) = record.filter(|_| !self.requests.is_pending(is_search)) {
            (self.requests).send(Command::Search(record, self.search.engine));
        }
    }

    fn open(&mut self, soup: String, goal: SoupGoal) {
        if let Some(record) = self.search.record() {
            let search = Box::new(record.search.clone());
            self.requests.send(Command::OpenSoup(search, soup, goal));
        }
    }

    fn open_next_soup(&mut self) {
        let (Some(open), soups) = (&self.search.open_soup, self.search.soups_of_chosen()) else {
            return;
        };
        let later = soups.iter().skip_while(|soup| **soup != open.name).nth(1);
        if let Some(soup) = later.or(soups.first()) {
            self.open(soup.clone(), open.goal.clone());
        }
    }

    fn copy(&mut self, action: &SearchAction) -> Result<()> {
        let (Some(open), Some(record)) = (&self.search.open_soup, self.search.record()) else {
            return Ok(());
        };
        let portrait =
            (self.search.chosen_apgcode()).and_then(|code| self.search.portraits.get(code));
        let Record { search, .. } = &**record;
        let (text, what) = match (action, portrait) {
            (SearchAction::CopyApgcode, Some(Portrait { kind, .. })) => {
                (kind.key().into(), "the apgcode")
            }
            (SearchAction::CopyPattern, Some(Portrait { phases, .. })) => (
                playback::as_text(phases[0].clone(), search.rule)?,
                "the object",
            ),
            (SearchAction::CopyPattern, None) => {
                let cells = search.named_world(&open.name)?.cells;
                (
                    playback::as_text(cells.crop(cells.extent())?, search.rule)?,
                    "the soup",
                )
            }
            _ => (open.name.clone(), "the soup's name"),
        };
        self.requests.effects.push(Effect::SetClipboard(text, None));
        self.messages.notify(format_args!("copied {what}"));
        Ok(())
    }

    /// Notes that a soup has been opened, and points the camera at what it will show.
    pub fn note_open_soup(&mut self, name: String, goal: SoupGoal, sighting: Option<Sighting>) {
        self.viewport.is_new = false;
        match &sighting {
            Some(Sighting { find, .. }) => {
                (self.viewport).fit(find.area.union(self.status.extent).grown(PLAYING_MARGIN))
            }
            None => self.viewport.auto_fit(self.status.extent),
        }
        self.search.open_soup = Some(OpenSoup {
            name,
            goal,
            board: self.status.board,
            sighting,
            has_arrived: false,
        });
        self.fly_to_sighting();
    }

    /// Flies the camera to the object that a soup is playing to, when that has just appeared.
    pub fn fly_to_sighting(&mut self) {
        let track = self.search.sighted(self.status).map(|(_, track)| track);
        if let (Some(track), Some(open)) = (track, &mut self.search.open_soup)
            && !std::mem::replace(&mut open.has_arrived, true)
        {
            let Status {
                generation,
                size,
                edges,
                ..
            } = *self.status;
            self.viewport.fly_to(track.area(generation, size, edges));
        }
    }
}
