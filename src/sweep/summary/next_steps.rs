//! What to do with a sweep's folder.

use std::fmt;
use std::path::Path;

use crate::store::folder::Folder;
use crate::store::safe_write::{Guard, Target, free_name};
use crate::support::{ShellCommand, Spelled, Spelling};
use crate::sweep::plan::Numbering;

#[derive(Clone, Debug)]
pub(super) struct NextSteps {
    /// A first query for DuckDB, if that can open the folder.
    query: Option<String>,
    commands: Vec<ShellCommand>,
    views: ShellCommand,
}

impl NextSteps {
    pub(super) fn new(folder: &Folder, numbering: &Numbering, query: Option<String>) -> Self {
        let page = free_name(Path::new("report.html"), |path| Guard::default().check(Target::page(path), None).is_ok());
        let on_the_folder = |name| ShellCommand::new(name).path(&folder.path);
        let mut commands = vec![on_the_folder("top")];
        if numbering.plan.lists.swept().next().is_some() || numbering.plan.count > 1 {
            commands.push(on_the_folder("effects"));
        }
        commands.push(on_the_folder("report").out(&page));
        Self { query, commands, views: on_the_folder("views") }
    }
}

impl Spelled for NextSteps {
    fn write(&self, f: &mut dyn fmt::Write, spelling: Spelling) -> fmt::Result {
        if let Some(query) = &self.query {
            writeln!(f, "In DuckDB:\n  {query}")?;
        }
        writeln!(f, "Next:")?;
        for command in &self.commands {
            writeln!(f, "  {}", command.spelled(spelling))?;
        }
        match spelling {
            Spelling::Keywords => writeln!(f, "  cellsweep.open({}).views(duckdb.connect())", self.views.arguments()),
            Spelling::Flags | Spelling::Methods => writeln!(f, "  {}", self.views.clone().in_duckdb()),
        }
    }
}
