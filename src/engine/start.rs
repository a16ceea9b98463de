//! Builds the engine that `choice` has picked, and hands it the cells. `Simulation` calls this when
//! it starts, and again when it falls back to another adapter or to the CPU.

use super::choice::Choice;
use super::growing::Growing;
use super::hashlife::Hashlife;
use super::transposed::{self, Transposed};
use super::{Engine, EngineKind, EngineOptions, cpu, gpu, reference};
use crate::error::Cause;
use crate::gpu::Gpu;
use crate::progress::Progress;
use crate::{Board, Cells, Edges, Result, Rule};

/// A running engine, with the kind and the device that it ended up on.
pub(super) struct Started {
    pub engine: Box<dyn Engine>,
    pub kind: EngineKind,
    pub gpu: Option<Gpu>,
}

/// Starts the chosen engine. On `cpu` and `gpu`, a tall, narrow board is transposed first.
pub(super) fn start(
    choice: Choice,
    cells: Cells,
    rule: Rule,
    edges: Edges,
    options: &EngineOptions,
    progress: &Progress,
) -> Result<Started> {
    match (choice, cells, rule.as_two_state()) {
        (Choice::Growing, Cells::Unbounded(pattern), _) => {
            let engine = Growing::new(&pattern, rule, options, progress)?;
            let kind = engine.inner.kind;
            let gpu = engine
                .inner
                .device
                .as_ref()
                .map(|device| device.gpu.clone());
            Ok(Started {
                engine: Box::new(engine),
                kind,
                gpu,
            })
        }
        (Choice::Reference, cells, _) => Ok(Started {
            engine: reference::new(cells, rule, edges),
            kind: EngineKind::Reference,
            gpu: None,
        }),
        (Choice::Hashlife, Cells::Unbounded(pattern), Some(rule)) => {
            let engine = Box::new(Hashlife::new(pattern, rule, options.memory));
            Ok(Started {
                engine,
                kind: EngineKind::Hashlife,
                gpu: None,
            })
        }
        (choice @ (Choice::Gpu(..) | Choice::Cpu), Cells::Finite(board), _) => {
            let size = board.size();
            if transposed::is_worthwhile(size, rule)
                && let Ok(sideways) = options.choose(Some(size.transposed()), rule, edges)
            {
                let started = start_packed(
                    sideways,
                    board.transposed()?,
                    rule,
                    edges,
                    options,
                    progress,
                )?;
                return Ok(Started {
                    engine: Box::new(Transposed {
                        inner: started.engine,
                        size,
                    }),
                    ..started
                });
            }
            start_packed(choice, board, rule, edges, options, progress)
        }
        (Choice::Hashlife | Choice::Growing | Choice::Gpu(..) | Choice::Cpu, ..) => {
            unreachable!("an engine is chosen to suit its world")
        }
    }
}

/// Starts the `gpu` or the `cpu` engine on a finite board. If an adapter refuses a kernel, the
/// choice is made again without that adapter. If the `gpu` engine fails to start in another way,
/// `auto` falls back to the CPU.
fn start_packed(
    mut choice: Choice,
    board: Board,
    rule: Rule,
    edges: Edges,
    options: &EngineOptions,
    progress: &Progress,
) -> Result<Started> {
    while let Choice::Gpu(device, layout) = choice {
        match gpu::new((&device, layout), &board, rule, edges, options, progress) {
            Ok(mut engine) => {
                // The host's copy is freed before the back texture is touched, in case the GPU
                // shares main memory.
                drop(board);
                engine.warm_up()?;
                return Ok(Started {
                    engine,
                    kind: EngineKind::Gpu,
                    gpu: Some(device),
                });
            }
            Err(error) if error.typed_cause() == Cause::KernelRefused => {
                choice = options.choose_after(error, layout.size, rule, edges)?;
            }
            Err(error) if options.kind != EngineKind::Auto => return Err(error),
            Err(error) => {
                progress.check()?;
                options.notify_of_fallback(&error, &Choice::Cpu);
                break;
            }
        }
    }
    Ok(Started {
        engine: cpu::new(board, rule, edges, options)?,
        kind: EngineKind::Cpu,
        gpu: None,
    })
}
