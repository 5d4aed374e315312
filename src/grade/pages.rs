//! The private pages and the public one.

use std::io::{self, Write};

use super::attempt::Feedback;
use super::marks::Anchor;
use super::results::{Grade, MarkedStage, StageGrade, sum};
use crate::report::html::{Page, Part};
use crate::report::sections::signed;
use crate::report::{Details, FaultList};
use crate::stats::Standings;
use crate::util::grid::Role;
use crate::util::text::{join, or_dash, printable};

/// All that one student is told.
pub struct PrivateReport<'a> {
    pub title: &'a str,
    pub name: &'a str,
    pub alias: &'a str,
    pub grade: &'a Grade,
    pub stages: Vec<PrivateStage<'a>>,
    /// Not until the whole class has played.
    pub has_place: bool,
}

/// The same for one stage.
pub struct PrivateStage<'a> {
    pub marked: &'a MarkedStage<'a>,
    /// It has only this student's line.
    pub standings: Standings,
    pub details: Details,
    pub feedback: Feedback,
}

impl<'a> PrivateStage<'a> {
    /// Puts the student's name where the kept run has none.
    pub fn new(
        marked: &'a MarkedStage,
        mut standings: Standings,
        mut feedback: Feedback,
        name: &str,
    ) -> Self {
        standings.bots[0].name = name.into();
        standings.bots[0].entry = 0;
        feedback.games.names[0] = name.into();
        let mut faults = std::mem::take(&mut feedback.faults);
        faults.iter_mut().for_each(|row| row.bot = name.into());
        let details =
            Details { faults, reviews: std::mem::take(&mut feedback.reviews), ..Details::default() };
        Self { marked, standings, details, feedback }
    }

    /// The result and the points, in sentences.
    pub fn verdict(&self, grade: &StageGrade) -> Vec<String> {
        let by = self.marked.stage.by.name();
        let points = grade.points.zip(self.marked.scale.most_points());
        let points = points.map(|(points, most)| format!(", which earns {points} of {most} points"));
        let change =
            grade.change.map(|change| format!(" Since last time: {}.", self.marked.change_in_words(change)));
        let result = format!(
            "Your {by} is {:.3}{}.{}",
            grade.result,
            points.unwrap_or_default(),
            change.unwrap_or_default()
        );
        let note = grade.note.as_ref().map(|note| format!("Your bot {note}."));
        note.into_iter().chain([result]).chain(marks_in_words(self.marked)).collect()
    }

    /// How to see the faults for oneself, if there are any.
    pub fn advice(&self) -> Option<String> {
        let command = &self.marked.stage.check_command;
        (!self.details.faults.is_empty()).then(|| format!("To try your bot yourself: {command}"))
    }
}

impl MarkedStage<'_> {
    fn change_in_words(&self, change: f64) -> String {
        let is_better = (change < 0.0) == self.stage.header.rules.lower_is_better();
        match change {
            0.0 => "the same".into(),
            _ => format!("{:.3} {}", change.abs(), if is_better { "better" } else { "worse" }),
        }
    }
}

fn marks_in_words(marked: &MarkedStage) -> Option<String> {
    let anchors = &marked.scale.anchors;
    let mark = |anchor: &Anchor| format!("{} for {}", anchor.points, printable(&anchor.label()));
    (!anchors.is_empty())
        .then(|| format!("Points: {}, and in proportion between.", join(anchors.iter().map(mark), ", ")))
}

fn stage_part<'a>(
    number: usize,
    marked: &MarkedStage,
    standings: &'a Standings,
    details: &'a Details,
) -> Part<'a> {
    let part = Part::new(standings, details);
    Part {
        number,
        heading: Some(printable(&marked.stage.name).into()),
        introduction: vec![format!("{}: {}.", standings.header.rules.profile().title, part.description())],
        // They are advice for the teacher, who has the note.
        cautions: Vec::new(),
        ..part
    }
}

impl PrivateReport<'_> {
    /// The total and the alias, in sentences.
    pub fn summary(&self) -> Vec<String> {
        let most = sum(self.stages.iter().map(|stage| stage.marked.scale.most_points()));
        let change = self.grade.change.map(|change| format!(" ({} since last time)", signed(change, 2)));
        let total = self.grade.total.zip(most);
        let total = total
            .map(|(total, most)| format!("Total: {total} of {most} points{}.", change.unwrap_or_default()));
        total.into_iter().chain([format!("On the public page you are {}.", self.alias)]).collect()
    }

    pub fn write_page(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut parts = Vec::new();
        for (number, (stage, grade)) in self.stages.iter().zip(&self.grade.stages).enumerate() {
            let mut part = stage_part(number, stage.marked, &stage.standings, &stage.details);
            part.introduction.extend(stage.verdict(grade).into_iter().chain(stage.advice()));
            part.findings = &stage.feedback.findings;
            part.games = Some(&stage.feedback.games);
            if !self.has_place {
                part.leaderboard.columns.remove(0);
            }
            parts.push(part);
        }
        let title = printable(&format!("{}: {}", self.title, self.name)).into();
        Page { title, introduction: self.summary(), parts }.write(out)
    }
}

/// The `standings` are under aliases, and the `grades` in the order of their headers.
pub fn write_public(
    title: &str,
    stages: &[MarkedStage],
    standings: &[Standings],
    grades: &[&Grade],
    out: &mut dyn Write,
) -> io::Result<()> {
    let counted = |standings| Details { faults: FaultList::default().rows(standings), ..Details::default() };
    let details: Vec<Details> = standings.iter().map(counted).collect();
    let mut parts = Vec::new();
    for (number, marked) in stages.iter().enumerate() {
        let mut part = stage_part(number, marked, &standings[number], &details[number]);
        part.introduction.extend(marks_in_words(marked));
        // A phone shows little beyond the name, so what the ranks go by comes next.
        let columns = &mut part.leaderboard.columns;
        let ranked_by = columns.iter().position(|column| column.role == Role::Charted).unwrap_or(2);
        columns[2..=ranked_by].rotate_right(1);
        let rows = || standings[number].bots.iter().map(|bot| &grades[bot.entry].stages[number]);
        if rows().any(|grade| grade.change.is_some()) {
            part.leaderboard.numbers(
                "Since last time",
                rows().map(|grade| or_dash(grade.change.map(|it| marked.change_in_words(it)))),
            );
        }
        parts.push(part);
    }
    let introduction = vec!["Everyone is under an alias. Your own is on your private page.".into()];
    Page { title: printable(title).into(), introduction, parts }.write(out)
}
