//! Gathers the [`Status`] from the parts of the [`Player`], on the worker thread. The window cannot
//! read the board itself, so it takes the generation, population, file name and so on from there.

use super::Player;
use crate::Skip;
use crate::playback::compare::race::Race;
use crate::playback::session::Session;
use crate::playback::timeline::bookmark::Bookmark;
use crate::playback::worker::protocol::Status;

/// The most characters of a pattern's name or author that the window shows.
const NAME_CHARACTERS: usize = 120;
/// The most characters of a pattern's comments that the window shows.
const COMMENT_CHARACTERS: usize = 4000;

impl Player {
    pub(super) fn status(&self) -> Status {
        let (
            document,
            Session {
                timeline,
                analysis,
                comparer,
                presenter,
                ..
            },
        ) = (&self.document, &self.document.session);
        let (simulation, options) = (timeline.simulation(), &timeline.setup().options);
        let (notes, start_of) = (&simulation.notes, |text: &str| {
            text.chars().take(NAME_CHARACTERS).collect()
        });
        let comments = Bookmark::other_comments(notes)
            .iter()
            .flat_map(|line| line.chars().chain(['\n']));
        let counts = analysis.counts();
        Status {
            board: document.id,
            file: document
                .save_state
                .file
                .as_ref()
                .map(|file| (file.path.clone(), file.encoding.format)),
            rule: simulation.rule,
            edges: simulation.edges,
            size: simulation.size,
            extent: comparer.race().map_or(analysis.extent(), Race::extent),
            name: notes
                .name
                .as_deref()
                .or(document.preset_title)
                .map(start_of),
            author: notes.author.as_deref().map(start_of),
            comments: comments.take(COMMENT_CHARACTERS).collect(),
            seed: timeline.seed(),
            saved_camera: Bookmark::of(notes).camera,
            recipe: timeline.recipe(),
            follows_recipe: timeline.follows_recipe(),
            generation: simulation.generation,
            solved_at: timeline.solved_at(),
            span: timeline.span(),
            population: counts.population,
            plot: analysis.plot(),
            ending: analysis.ending(timeline),
            lacks_dead_cell: (timeline.is_settled() || presenter.flood_turns(timeline) == Some(0))
                && simulation.size.is_some_and(|size| {
                    counts.population + u128::from(counts.barriers) == size.area().into()
                }),
            is_running: self.transport.is_running(),
            speed: self.transport.speed(),
            at_end: self.transport.at_end(),
            rate: self.transport.rate(),
            active_share: (options.skip == Skip::On
                && simulation.engine().can_skip(simulation.rule))
            .then(|| simulation.work().active_share()),
            engine: simulation.engine(),
            adapter: simulation.adapter().map(str::to_owned),
            asked: options.spec(),
            asked_adapter: options.adapter.clone(),
            view: presenter.view(),
            compare: comparer.mode(timeline),
            solve_timings: comparer.solve_timings(timeline, presenter.view()),
            mismatch: comparer.mismatch.clone(),
            can_undo: document.can_undo(),
            can_redo: document.can_redo(),
            has_unsaved_edits: document.has_unsaved_edits(),
        }
    }
}
