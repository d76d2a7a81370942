//! A game's folder on the disk, and the changes that have been made to it.

use std::collections::VecDeque;
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Component, Path, PathBuf};

use romancer_formats::{portable, read_file};
use tempfile::TempPath;

use crate::refusal::{Refusal, changed_outside};

/// Beyond so many bytes of earlier and later files, the oldest step is forgotten.
const MOST_REMEMBERED: usize = 256 << 20;

/// A file is absent before it is made, and after it is removed.
#[derive(Clone, Debug)]
pub struct Change {
    /// From the game's folder.
    pub file: String,
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
}

impl Change {
    fn reversed(&self) -> Self {
        Self { file: self.file.clone(), before: self.after.clone(), after: self.before.clone() }
    }
}

/// What the author calls it, and what takes it back.
type Step = (String, Vec<Change>);

pub struct Folder {
    path: PathBuf,
    done: VecDeque<Step>,
    undone: VecDeque<Step>,
}

impl Folder {
    pub fn new(path: PathBuf) -> Self {
        Self { path, done: VecDeque::new(), undone: VecDeque::new() }
    }

    /// Writes the changes as one step that can be undone.
    pub fn commit(&mut self, label: &str, changes: &[Change]) -> Result<(), Refusal> {
        if changes.is_empty() {
            return Ok(());
        }
        self.write(changes)?;
        self.undone.clear();
        self.done.push_back((label.into(), changes.iter().map(Change::reversed).collect()));
        let bytes = |it: &Change| it.before.iter().chain(&it.after).map(Vec::len).sum::<usize>();
        while self.done.iter().flat_map(|step| &step.1).map(bytes).sum::<usize>() > MOST_REMEMBERED
        {
            self.done.pop_front();
        }
        Ok(())
    }

    /// The labels of the steps that would be undone and redone.
    pub fn next_steps(&self) -> [Option<String>; 2] {
        [&self.done, &self.undone].map(|steps| steps.back().map(|step| step.0.clone()))
    }

    pub fn undo(&mut self) -> Result<(), Refusal> {
        let step = self.take_back(self.done.back().ok_or("There is nothing to undo.")?)?;
        self.done.pop_back();
        self.undone.push_back(step);
        Ok(())
    }

    pub fn redo(&mut self) -> Result<(), Refusal> {
        let step = self.take_back(self.undone.back().ok_or("There is nothing to redo.")?)?;
        self.undone.pop_back();
        self.done.push_back(step);
        Ok(())
    }

    fn take_back(&self, (label, changes): &Step) -> Result<Step, Refusal> {
        self.write(changes)?;
        Ok((label.clone(), changes.iter().map(Change::reversed).collect()))
    }

    /// Makes all of the changes, or none. Each file must be just as its change expects.
    pub fn write(&self, changes: &[Change]) -> Result<(), Refusal> {
        let failed = |change: &Change, error| format!("Cannot write {}: {error}.", change.file);
        let mut staged = Vec::new();
        for change in changes {
            staged.push(self.stage(change).map_err(|error| failed(change, error))?);
        }
        for (change, (path, _)) in changes.iter().zip(&staged) {
            let now = match read_file(path) {
                Err(error) if error.kind() == ErrorKind::NotFound => None,
                read => Some(read.map_err(|error| failed(change, error))?),
            };
            match (now == change.before, &change.before) {
                (true, _) => {}
                (_, None) => return Err(format!("{} is there already.", change.file)),
                _ => return Err(changed_outside(&change.file)),
            }
        }
        for (count, file) in staged.into_iter().enumerate() {
            if let Err(error) = settle(file) {
                for made in &changes[..count] {
                    self.stage(&made.reversed()).and_then(settle).map_err(|it| failed(made, it))?;
                }
                return Err(failed(&changes[count], error));
            }
        }
        Ok(())
    }

    /// Gives where the file belongs, and its new bytes in a hidden file beside that.
    fn stage(&self, change: &Change) -> io::Result<(PathBuf, Option<TempPath>)> {
        if let Some(warning) = portable::check(&change.file).filter(|_| change.before.is_none()) {
            return Err(io::Error::other(warning.message));
        }
        let path = self.locate(&change.file)?;
        let permissions = fs::metadata(&path).map(|it| it.permissions()).ok();
        if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
            return Err(io::Error::other("it is read-only"));
        }
        let Some((bytes, folder)) = change.after.as_ref().zip(path.parent()) else {
            return Ok((path, None));
        };
        fs::create_dir_all(folder)?;
        let mut file = tempfile::Builder::new()
            .prefix(".romancer-")
            .make_in(folder, |path| fs::File::create_new(path))?;
        file.write_all(bytes)?;
        permissions.map(|it| file.as_file().set_permissions(it)).transpose()?;
        file.as_file().sync_all()?;
        Ok((path, Some(file.into_temp_path())))
    }

    /// Names ignore letter case, as they do for the readers. A link is followed only within the folder.
    fn locate(&self, file: &str) -> io::Result<PathBuf> {
        let root = self.path.canonicalize()?;
        let outside = || io::Error::other("it is outside the game's folder");
        Path::new(file).components().try_fold(root.clone(), |folder, part| {
            let Component::Normal(name) = part else { return Err(outside()) };
            let lower = name.to_string_lossy().to_lowercase();
            let entries =
                folder.read_dir().into_iter().flatten().flatten().map(|it| it.file_name());
            let alike = entries.filter(|it| it.to_string_lossy().to_lowercase() == lower);
            match alike.max_by_key(|it| it == name) {
                None => Ok(folder.join(name)),
                Some(found) => Some(folder.join(found).canonicalize()?)
                    .filter(|real| real.starts_with(&root))
                    .ok_or_else(outside),
            }
        })
    }
}

fn settle((path, new): (PathBuf, Option<TempPath>)) -> io::Result<()> {
    match new {
        Some(new) => Ok(new.persist(path)?),
        None => fs::remove_file(path),
    }
}
