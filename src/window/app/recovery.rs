//! Sets the window up again after its GPU device is lost or its adapter stops drawing.
//!
//! Recovery has three steps: drop the graphics, wait until the worker thread has let go of the lost
//! device, and open a new window with new graphics. `App::redraw` drives the steps, so the event
//! loop never blocks on the wait.

use super::{App, GraphicsFailure, Stage};
use crate::gpu::{WeakGpu, headless};
use crate::playback::Command;
use crate::ui::Action;
use crate::window::graphics::Graphics;
use crate::window::native::{open_window, show_with_egui};
use crate::{Error, Result};
use std::time::{Duration, Instant};
use winit::event_loop::ActiveEventLoop;

/// The most times that the window recovers. A device that fails more often is not coming back.
const MAX_RECOVERIES: u32 = 5;
/// The time that the worker gets to drop its handles to a lost device. DX12 cannot open an adapter
/// again while any such handle lives.
const RELEASE_TIMEOUT: Duration = Duration::from_secs(5);

impl App {
    /// Checks the graphics, and takes the next step of recovery if they have failed. Returns
    /// whether there are graphics to draw with. If there are not, the caller must call again soon.
    pub(super) fn recover_graphics(&mut self, event_loop: &ActiveEventLoop) -> Result<bool> {
        if let Some(Err(fault)) = self.graphics.as_ref().map(Graphics::check) {
            self.drop_graphics(fault)?;
        }
        let Some(mut loss) = self.recovery.loss.take() else {
            return Ok(true);
        };
        self.handle_update();
        if let Stage::Showing(model) = &mut self.stage {
            // The frame's textures may be on the device that has to be dropped.
            model.frame = Default::default();
            if !std::mem::replace(&mut loss.has_told_worker, true) {
                model.apply(Action::Do(Command::SetDevice(None)));
            }
        }
        self.carry_out_effects();
        if loss.lost_device.is_some() {
            // A race between engines, or a benchmark, may have opened the same adapter again.
            headless::release();
        }
        if loss.lost_device.as_ref().is_some_and(WeakGpu::is_held) {
            if loss.since.elapsed() < RELEASE_TIMEOUT {
                self.recovery.loss = Some(loss);
                return Ok(false);
            }
            log::warn!("the lost device is still held");
        }
        self.set_up_again(event_loop, &loss).map(|()| true)
    }

    /// Drops the failed graphics and starts a recovery. Returns `fault` if there have been too
    /// many.
    fn drop_graphics(&mut self, fault: Error) -> Result<()> {
        let gpu = self.graphics.take().expect("they have just failed").gpu;
        self.recovery.count += 1;
        if self.recovery.count > MAX_RECOVERIES {
            return Err(fault);
        }
        let lost_device = gpu.check().is_err().then(|| gpu.downgrade());
        if lost_device.is_none() {
            self.recovery.excluded.push(gpu.name());
        }
        let loss = GraphicsFailure {
            fault,
            adapter: gpu.name(),
            lost_device,
            since: Instant::now(),
            has_told_worker: false,
        };
        self.recovery.loss = Some(loss);
        Ok(())
    }

    /// Replaces the window, egui's state and the graphics. egui starts afresh because its textures
    /// were on the old device. The window is new because the old swapchain may never release the
    /// old one.
    fn set_up_again(
        &mut self,
        event_loop: &ActiveEventLoop,
        GraphicsFailure { fault, adapter, .. }: &GraphicsFailure,
    ) -> Result<()> {
        let window = open_window(event_loop, Some(self.window.inner_size()), None)?;
        if let Ok(position) = self.window.outer_position() {
            window.set_outer_position(position);
        }
        self.input = show_with_egui(event_loop, &window, &self.proxy);
        window.set_fullscreen(self.window.fullscreen());
        self.title.clear();
        self.window = window;

        let mut notices = Vec::new();
        let mut open = |name| {
            Graphics::new(
                event_loop,
                &self.window,
                name,
                &self.recovery.excluded,
                &mut notices,
            )
        };
        // The adapter may be gone altogether, so any other will do as a second choice.
        let graphics = open(Some(adapter))
            .or_else(|_| open(None))
            .map_err(|error| error.within(fault))?;
        notices.push(format!(
            "{fault}; the window has been set up again, on {}",
            graphics.gpu.name()
        ));
        for notice in notices {
            log::warn!("{notice}");
            if let Stage::Showing(model) = &mut self.stage {
                model.messages.notify(notice);
            }
        }
        self.act(Action::Do(Command::SetDevice(Some(graphics.gpu.clone()))));
        self.graphics = Some(graphics);
        Ok(())
    }
}
