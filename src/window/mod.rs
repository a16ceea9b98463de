//! The real window: the only place that names winit.

mod app;
mod browse;
mod frame_limiter;
mod graphics;
mod icon;
mod input_queue;
mod launch;
mod native;
mod screen;
mod timing;

pub(crate) use launch::{Launch, Open};
pub(crate) use timing::FrameTimes;

use crate::playback::Summary;
use crate::{Error, Result};
use app::App;
use launch::Wake;
use std::time::Instant;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};

/// Ends the window from another thread, keeping its unsaved edits.
pub(crate) struct ShutdownHandle(EventLoopProxy<Wake>);

impl ShutdownHandle {
    pub fn end(&self) {
        let _ = self.0.send_event(Wake::End);
    }
}

/// Shows the window until it is closed.
pub(crate) fn run(
    launch: Launch,
    take_shutdown_handle: impl FnOnce(ShutdownHandle),
) -> Result<(Summary, FrameTimes)> {
    let advice =
        "run it on a desktop or under xvfb-run; `soupglass run`, `compare` and `render` need none";
    let mut builder = EventLoop::<Wake>::with_user_event();
    // The default menu would take Cmd+Q, and end the program without asking about edits.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    // winit's own message names a line of its source, which helps nobody.
    let event_loop = builder.build().map_err(|_| {
        Error::machine(format!("there is no display to open a window on; {advice}"))
    })?;
    take_shutdown_handle(ShutdownHandle(event_loop.create_proxy()));
    let mut handler = Handler {
        proxy: event_loop.create_proxy(),
        launch: Some(launch),
        app: None,
        result: None,
    };
    event_loop
        .run_app(&mut handler)
        .map_err(|error| Error::machine(format!("the display failed: {error}")))?;
    handler.result.unwrap_or_else(|| {
        Err(Error::machine(
            "the display closed before the window opened",
        ))
    })
}

struct Handler {
    proxy: EventLoopProxy<Wake>,
    launch: Option<Launch>,
    app: Option<App>,
    result: Option<Result<(Summary, FrameTimes)>>,
}

impl Handler {
    fn fail(&mut self, event_loop: &ActiveEventLoop, error: Error) {
        self.result.get_or_insert(Err(error));
        event_loop.exit();
    }
}

impl ApplicationHandler<Wake> for Handler {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match self
            .launch
            .take()
            .map(|launch| App::new(event_loop, self.proxy.clone(), launch))
        {
            Some(Ok(app)) => self.app = Some(app),
            Some(Err(error)) => self.fail(event_loop, error),
            None => {}
        }
    }

    fn window_event(
        &mut self,
        event_loop: &ActiveEventLoop,
        id: winit::window::WindowId,
        event: WindowEvent,
    ) {
        if let Some(Err(error)) = self
            .app
            .as_mut()
            .map(|app| app.handle(event_loop, id, &event))
        {
            self.fail(event_loop, error);
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, wake: Wake) {
        let Some(app) = &mut self.app else { return };
        match wake {
            Wake::Update => {}
            Wake::Act(action) => app.act(action),
            Wake::End => app.end(),
        }
        app.redraw_soon();
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(app) = &mut self.app else { return };
        let next = app.tick(Instant::now());
        event_loop.set_control_flow(next.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
        if app.is_closing() {
            event_loop.exit();
        }
    }

    /// The window and its clipboard must go while the display is still connected.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let Some(finished) = self.app.take().map(App::finish) {
            self.result.get_or_insert(finished);
        }
    }
}
