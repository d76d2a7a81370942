//! From files to a program, by way of a unit.

use romancer_base::{FileId, Sources, Span};
use romancer_hardware::Cpu;

use crate::program::{Failure, Program};
use crate::reading::{Files, Include, Report};
use crate::text::{Parser, Syntax};
use crate::{emit, layout, typed};

#[derive(Default)]
pub struct Options<'a> {
    /// Files that are linked with the program but cannot name any part of it. The prefix is put
    /// before all their symbols, and they see only the groups whose names have it. Each starts in
    /// its `code`.
    pub guests: &'a [FileId],
    pub prefix: &'a str,
    /// Whether to take the time to find [`Failure::excess`].
    pub measures: bool,
    /// If it does not fit, try again with no regard for which of its regions a section prefers.
    pub may_pack_tightly: bool,
    /// Files that only hold an object's text. The object is linked in its place.
    pub objects: &'a [(FileId, &'a typed::Object)],
    /// A long file in which `db` is never anything but the directive, and so can be read sooner.
    pub data: Option<FileId>,
    /// So many of the first files are often the same from one link to the next, so what reading them
    /// comes to is remembered. None of them is an object's.
    pub familiar: usize,
}

/// Assembles and links the files as one program.
pub fn assemble(
    sources: &mut Sources,
    files: &[FileId],
    cpu: Cpu,
    include: Include<'_>,
) -> Result<Program, Failure> {
    assemble_with(sources, files, &Options::default(), cpu, include)
}

pub fn assemble_with(
    sources: &mut Sources,
    files: &[FileId],
    options: &Options<'_>,
    cpu: Cpu,
    include: Include<'_>,
) -> Result<Program, Failure> {
    let mut report = Report::default();
    let program =
        link(files, Syntax::Own(cpu), options, &mut Files::new(sources, include), &mut report)?;
    Ok(Program { warnings: report.warnings, ..program })
}

pub(crate) fn link(
    ids: &[FileId],
    syntax: Syntax,
    options: &Options<'_>,
    files: &mut Files<'_>,
    report: &mut Report,
) -> Result<Program, Failure> {
    let Some(&first) = ids.first() else { return Ok(Program::default()) };
    files.data = options.data;
    let mut parser = Parser::new(syntax, Span::new(first, 0..0), files, report);
    let (familiar, rest) = ids.split_at(options.familiar);
    if !familiar.is_empty() {
        parser.read_first_sources(familiar);
    }
    for &file in rest {
        match options.objects.iter().find(|object| object.0 == file) {
            Some((_, object)) => parser.load_object(file, object),
            None => parser.read_source(file),
        }
    }
    if !options.guests.is_empty() {
        parser.read_guests(options.guests, options.prefix);
    }
    let mut unit = parser.finish()?;
    layout::remove_unreached(&mut unit);
    unit.may_pack_tightly = options.may_pack_tightly;
    if let Err(mut failure) = layout::settle(&mut unit) {
        let measured = options.measures.then(|| layout::excess(&mut unit)).flatten();
        failure.excess = measured.unwrap_or(failure.unplaced_bytes());
        return Err(failure);
    }
    let mut program = emit::emit(&unit, report)?;
    for &(file, object) in options.objects {
        let lines = program.lines.iter_mut().filter(|line| line.span.file == file);
        lines.for_each(|line| line.origin = object.origin_at(line.span.start));
    }
    Ok(program)
}
