//! Rows of text under column titles, which each format lays out in its own way.

use std::fmt;

use comfy_table::{CellAlignment, Table, presets};

use super::text::printable;

/// What a column means to a format that does more than lay out its text.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Plain,
    /// Its cells say what each row is about.
    Names,
    /// Its values are drawn too.
    Charted,
    /// Its cells are the intervals of the column before it.
    Interval,
    /// Its cells are the ids of games.
    GameIds,
    /// Its cells are sentences, which may be wrapped.
    Prose,
}

/// The side of a column that its cells keep to.
#[derive(Clone, Copy, PartialEq)]
pub enum Align {
    Left,
    Right,
}

/// One column of a [`Grid`].
pub struct Column {
    pub title: String,
    pub align: Align,
    pub role: Role,
    /// Free of control characters.
    pub cells: Vec<String>,
}

/// A table that is built column by column.
#[derive(Default)]
pub struct Grid {
    pub columns: Vec<Column>,
}

impl Grid {
    pub fn words(&mut self, title: impl ToString, cells: impl IntoIterator<Item: ToString>) -> &mut Self {
        self.push(title.to_string(), Align::Left, cells)
    }

    pub fn numbers(&mut self, title: impl ToString, cells: impl IntoIterator<Item: ToString>) -> &mut Self {
        self.push(title.to_string(), Align::Right, cells)
    }

    /// Sets the role of the column that was added last.
    pub fn with_role(&mut self, role: Role) -> &mut Self {
        if let Some(column) = self.columns.last_mut() {
            column.role = role;
        }
        self
    }

    fn push(&mut self, title: String, align: Align, cells: impl IntoIterator<Item: ToString>) -> &mut Self {
        let cells = cells.into_iter().map(|cell| printable(&cell.to_string()).into_owned()).collect();
        self.columns.push(Column { title: printable(&title).into_owned(), align, role: Role::Plain, cells });
        self
    }

    pub fn height(&self) -> usize {
        self.columns.iter().map(|column| column.cells.len()).max().unwrap_or(0)
    }

    pub fn rows(&self) -> impl Iterator<Item = impl Iterator<Item = &str>> {
        (0..self.height()).map(|row| {
            self.columns.iter().map(move |column| column.cells.get(row).map_or("", String::as_str))
        })
    }
}

/// For a terminal: no borders, and no newline at the end.
impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = Table::new();
        table.load_style(presets::NOTHING).set_header(self.columns.iter().map(|column| &column.title));
        table.add_rows(self.rows().map(Vec::from_iter));
        for (laid_out, column) in table.column_iter_mut().zip(&self.columns) {
            laid_out.set_padding((0, 2));
            if column.align == Align::Right {
                laid_out.set_cell_alignment(CellAlignment::Right);
            }
        }
        f.write_str(&table.trim_fmt())
    }
}
