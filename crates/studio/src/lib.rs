//! The studio: a game's editors and its running ROMs, for a page in the author's browser.
//!
//! One thread owns the machines, and is told of everything else by an [`Event`]. Another, the
//! [`Desk`], owns the files.

mod building;
mod desk;
mod director;
mod documents;
mod event;
mod event_log;
mod keeping;
mod messages;
mod proving;
mod scene;
mod server;
mod settings;
mod surveying;
mod tabs;
mod threads;
mod timeline;

use std::sync::mpsc::channel;

use desk::Desk;
use director::Director;
use event::Event;

pub use server::Server;
pub use settings::{Example, Settings};

/// Goes on until the process is stopped.
pub fn run(server: Server, settings: Settings) {
    let ((events, inbox), (jobs, in_tray), (drafts, to_build)) = (channel(), channel(), channel());
    let (stock, secret) = (settings.stock, server.secret().to_owned());
    let desk = Desk::new(settings.clone(), events.clone(), drafts);
    let (from_tabs, from_builds) = (events.clone(), events.clone());
    let (nudges, built) = (jobs.clone(), settings.clone());
    std::thread::spawn(move || server.serve(stock, &from_tabs));
    threads::spawn_reader(move || desk.run(&in_tray, nudges));
    threads::spawn_reader(move || {
        building::serve(&built, &to_build, |count, it| {
            _ = from_builds.send(Event::Built(count, it))
        })
    });
    Director::new(settings, secret, events, jobs).run(&inbox);
}
