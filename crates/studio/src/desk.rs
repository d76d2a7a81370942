//! Watches the game's files, and makes the page's edits to them.

use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use notify::{RecursiveMode, Watcher};
use romancer_edit::{Change, Edit, Folder, Refusal, apply, changed_outside};
use romancer_formats::{Files, strays};

use crate::building::Draft;
use crate::documents;
use crate::event::Event;
use crate::messages::{Message, Versions};
use crate::settings::Settings;

/// An editor may save in several steps.
const SETTLING: Duration = Duration::from_millis(15);
/// Some file systems give no word of a change.
const POLLING: Duration = Duration::from_secs(1);

pub enum Job {
    /// Something may have changed.
    Look,
    /// For this tab.
    Write(usize, Writing),
    SaveTest(usize, Change),
}

pub enum Writing {
    Edit { label: String, edits: Vec<Edit>, seen: Versions },
    Undo,
    Redo,
    Start(String),
}

pub struct Desk {
    settings: Settings,
    folder: Folder,
    events: Sender<Event>,
    drafts: Sender<Draft>,
    /// What was last built, and the files that the page was last shown.
    draft: Option<Draft>,
    shown: Option<Files>,
}

impl Desk {
    pub fn new(settings: Settings, events: Sender<Event>, drafts: Sender<Draft>) -> Self {
        let folder = Folder::new(settings.folder.clone());
        Self { settings, folder, events, drafts, draft: None, shown: None }
    }

    pub fn run(mut self, jobs: &Receiver<Job>, nudges: Sender<Job>) {
        let mut watcher =
            notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
                // Reading the files is an event too.
                if !event.is_ok_and(|event| event.kind.is_access()) {
                    _ = nudges.send(Job::Look);
                }
            });
        // Without one, there is still the polling.
        _ = watcher.as_mut().map(|it| it.watch(&self.settings.folder, RecursiveMode::Recursive));
        self.look();
        self.tell(Event::News(Message::Catalogue(documents::catalogue(self.settings.stock))));
        let mut unsettled = None;
        loop {
            match jobs.recv_timeout(if unsettled.is_some() { SETTLING } else { POLLING }) {
                Ok(Job::Look) if unsettled.get_or_insert_with(Instant::now).elapsed() < POLLING => {
                }
                Ok(Job::Look) | Err(_) => {
                    unsettled = None;
                    self.look();
                }
                Ok(Job::Write(tab, writing)) => {
                    let refusal = self.write(writing).err();
                    self.look();
                    self.tell(Event::Reply(tab, Message::Edited { refusal }));
                }
                Ok(Job::SaveTest(tab, test)) => {
                    let saved = format!("Saved {}", test.file);
                    let refusal = self.folder.write(&[test]).err();
                    let (is_bad, text) = (refusal.is_some(), refusal.unwrap_or(saved));
                    self.look();
                    self.tell(Event::Reply(tab, Message::Notice { text, is_bad }));
                }
            }
        }
    }

    fn tell(&self, event: Event) {
        _ = self.events.send(event);
    }

    /// A renaming changes the scripts too.
    fn with_scripts(&self, mut files: Files) -> Files {
        files.0.extend(Files::read_scripts(&self.settings.folder).unwrap_or_default().0);
        files
    }

    /// Passes on whatever is new, to be built and then to be shown.
    fn look(&mut self) {
        let draft = match Files::read(&self.settings.folder) {
            Ok(files) => {
                Draft { report: strays::check(&self.settings.folder, &files), files: Some(files) }
            }
            Err(error) => Draft { files: None, report: vec![error] },
        };
        if self.draft.as_ref() != Some(&draft) {
            self.tell(Event::Changed);
            _ = self.drafts.send(draft.clone());
        }
        let Some(files) = self.draft.insert(draft).files.clone() else { return };
        let files = self.with_scripts(files);
        if self.shown.as_ref() == Some(&files) {
            return;
        }
        let art = |files| documents::in_folder(files, "gfx/");
        if self.shown.as_ref().is_none_or(|shown| art(shown).ne(art(&files))) {
            self.tell(Event::News(Message::Art { sprites: documents::artwork(&files) }));
        }
        let project = documents::project(&files, &self.settings, self.folder.next_steps());
        self.tell(Event::News(Message::Project(project)));
        self.shown = Some(files);
    }

    fn write(&mut self, writing: Writing) -> Result<(), Refusal> {
        let files = Files::read(&self.settings.folder)
            .map_err(|error| format!("Nothing was written: {}.", error.message))?;
        let files = self.with_scripts(files);
        match writing {
            Writing::Undo => self.folder.undo(),
            Writing::Redo => self.folder.redo(),
            Writing::Edit { label, edits, seen } => {
                let changes = apply(&files, &edits, self.settings.stock)?;
                let is_stale = |change: &&Change| {
                    change.before.as_deref().map(documents::version).as_ref()
                        != seen.get(&change.file)
                };
                match changes.iter().find(is_stale) {
                    Some(change) => Err(changed_outside(&change.file)),
                    None => self.folder.commit(&label, &changes),
                }
            }
            Writing::Start(name) => {
                let mut examples = documents::examples_for(&files, &self.settings).into_iter();
                let example = examples
                    .find(|it| it.name == name)
                    .ok_or("That game cannot be started here.")?;
                let change = |(file, bytes)| Change { file, before: None, after: Some(bytes) };
                self.folder.write(&Vec::from_iter(example.files.0.into_iter().map(change)))
            }
        }
    }
}
