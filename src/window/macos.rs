//! Does what macOS expects of an app, and winit leaves undone: it opens the files that Finder passes, and
//! hides the app on Cmd+H.

use super::launch::Wake;
use crate::ui::{Action, Purpose};
use objc2::runtime::{AnyClass, AnyObject, Imp, Sel};
use objc2_foundation::{NSArray, NSURL};
use std::sync::OnceLock;
use winit::event_loop::{ActiveEventLoop, EventLoopProxy};
use winit::platform::macos::ActiveEventLoopExtMacOS;

/// The handle through which `open_urls` reaches the event loop.
static PROXY: OnceLock<EventLoopProxy<Wake>> = OnceLock::new();

type OpenUrls = extern "C-unwind" fn(&AnyObject, Sel, &AnyObject, &NSArray<NSURL>);

/// Opens the first of the files, since the window shows one board.
extern "C-unwind" fn open_urls(_: &AnyObject, _: Sel, _: &AnyObject, urls: &NSArray<NSURL>) {
    if let Some((proxy, path)) = PROXY.get().zip(urls.iter().find_map(|url| url.path())) {
        let _ = proxy.send_event(Wake::Act(Action::Chose(
            Purpose::Open,
            path.to_string().into(),
        )));
    }
}

/// Makes the window open the files that Finder passes. The event loop must have been built, and not yet
/// run, because the files that launch the app come first of all.
///
/// Finder does not pass them as arguments, but calls `application:openURLs:` on the app's delegate. winit
/// owns that delegate and lacks the method. The only way to add it is the Objective-C runtime's, which has
/// no safe interface.
#[allow(unsafe_code)]
pub(super) fn accept_files(proxy: EventLoopProxy<Wake>) {
    let Some(delegate) = AnyClass::get(c"WinitApplicationDelegate") else {
        return log::warn!("winit has no app delegate, so Finder cannot open files");
    };
    let _ = PROXY.set(proxy);
    // SAFETY: the runtime calls the method with the signature that is declared here and that AppKit
    // documents. That returns nothing (`v`), and takes the receiver (`@`), the selector (`:`), the app and
    // an array of URLs, none of which is null.
    unsafe {
        objc2::ffi::class_addMethod(
            std::ptr::from_ref(delegate).cast_mut(),
            objc2::sel!(application:openURLs:),
            std::mem::transmute::<OpenUrls, Imp>(open_urls),
            c"v@:@@".as_ptr(),
        );
    }
}

/// Hides the app if `event` is Cmd+H. That is the job of winit's own menu, which is turned off.
pub(super) fn hide_on_shortcut(event_loop: &ActiveEventLoop, event: &egui::Event) {
    if let egui::Event::Key {
        key: egui::Key::H,
        pressed: true,
        modifiers,
        ..
    } = event
        && modifiers.command_only()
    {
        event_loop.hide_application();
    }
}
