//! The lines of a file, as they stream by, and their parsing on all threads.

use std::collections::VecDeque;

use rayon::prelude::*;

use super::block::{Block, Gathered, check_is_text};
use super::cells;
use super::dialect::{Dialect, Line};
use super::field::opens_comment;
use super::marks::Marks;
use super::row::Row;
use crate::error::{Error, Result, invalid};
use crate::window::{MAX_SPAN, Window, at_line};

/// How many rows the separator is decided by.
const SAMPLE_ROWS: usize = 100;
/// The most lines of words above the rows.
const MAX_TITLES: usize = 1000;
/// How much text one thread parses at a time, and how much all do while more is read.
const BLOCK_LEN: usize = 1 << 16;
const ROUND_LEN: usize = 1 << 22;

/// Whether a line belongs above the rows.
pub(crate) enum Title {
    Yes,
    /// The rows start just below it.
    Last,
    No,
}

/// The lines that hold more than separators.
pub(crate) struct Lines<'a, 'b> {
    window: &'a mut Window<'b>,
    /// Lines that have been looked at, but not taken.
    ahead: VecDeque<Line>,
    keeps_comments: bool,
    taken: usize,
    /// How many lines other than comments have been cut, and how many may be.
    rows: usize,
    most_rows: usize,
    is_end: Option<fn(&[u8]) -> bool>,
    /// The lines of an [`Excerpt`] that come after those ahead.
    aside: Vec<Block>,
    pub(crate) marks: Marks,
}

/// Lines that have been set aside, for any thread to parse.
pub(crate) struct Excerpt {
    sample: VecDeque<Line>,
    rest: Vec<Block>,
    /// How many are not comments.
    pub(crate) rows: usize,
}

impl Excerpt {
    /// Has `parse` sample the lines, and parse them all at once.
    pub(crate) fn parse<T>(self, parse: impl FnOnce(&mut Lines) -> Result<T>) -> Result<T> {
        self::parse(&mut Window::holding(Vec::new()), |lines| {
            (lines.ahead, lines.aside) = (self.sample, self.rest);
            parse(lines)
        })
    }
}

impl<'a, 'b> Lines<'a, 'b> {
    pub(super) fn new(window: &'a mut Window<'b>) -> Self {
        let (ahead, keeps_comments, taken, rows, is_end, aside, marks) = Default::default();
        let most_rows = usize::MAX;
        Self { window, ahead, keeps_comments, taken, rows, most_rows, is_end, aside, marks }
    }

    /// Leaves it to the caller to tell the lines that are comments from the rest.
    pub(crate) fn keep_comments(&mut self) {
        self.keeps_comments = true;
    }

    /// Ends the lines before the next such one that has not been looked at. The window keeps it.
    pub(crate) fn end_before(&mut self, is_end: fn(&[u8]) -> bool) {
        self.is_end = Some(is_end);
    }

    /// Ends the lines after so many more rows, without a look at what follows.
    pub(crate) fn end_after(&mut self, rows: usize) {
        self.most_rows = self.taken_rows().saturating_add(rows);
    }

    fn taken_rows(&self) -> usize {
        self.rows - self.ahead.iter().filter(|line| !line.is_comment()).count()
    }

    /// Takes all the lines that are left.
    pub(crate) fn set_aside(&mut self) -> Result<Excerpt> {
        let (before, mut rest) = (self.taken_rows(), Vec::new());
        self.sample(usize::MAX)?;
        let sample = std::mem::take(&mut self.ahead);
        loop {
            let round = self.take_round(usize::MAX)?;
            if round.is_empty() {
                return Ok(Excerpt { sample, rest, rows: self.rows - before });
            }
            rest.extend(round);
        }
    }

    /// The next line's number and bytes.
    fn cut(&mut self) -> Result<Option<(usize, &[u8])>> {
        while self.rows < self.most_rows
            && let Some(len) = self.window.next_line_len()?
        {
            let (number, line) = (self.window.line_number(), &self.window.rest()[..len]);
            let is_comment = opens_comment(line);
            if is_empty(line) || is_comment && !self.keeps_comments {
                self.window.advance(len);
                continue;
            } else if self.is_end.is_some_and(|is_end| is_end(line)) {
                break;
            }
            self.rows += usize::from(!is_comment);
            if is_comment || !cells::has_odd_quotes(line) {
                return Ok(Some((number, self.window.advance(len))));
            }
            let rest = self.window.fill(MAX_SPAN)?;
            let len = cells::record_len(&rest[..rest.len().min(MAX_SPAN)], len)
                .map_err(|cause| at_line(number, cause))?;
            return Ok(Some((number, self.window.pass(len))));
        }
        Ok(None)
    }

    /// The line after the next `skipped`, which stays to be taken.
    pub(crate) fn peek(&mut self, skipped: usize) -> Result<Option<Line>> {
        while self.ahead.len() <= skipped {
            let Some((number, bytes)) = self.cut()? else { return Ok(None) };
            check_is_text(bytes)?;
            let text = String::from_utf8_lossy(bytes).into_owned();
            self.ahead.push_back(Line { number, text });
        }
        Ok(Some(self.ahead[skipped].clone()))
    }

    pub(crate) fn take(&mut self) -> Result<Option<Line>> {
        self.taken += usize::from(self.peek(0)?.is_some());
        Ok(self.ahead.pop_front())
    }

    /// Takes the lines above the rows, and gives the last. `judge` is not asked about comments.
    pub(crate) fn take_titles(
        &mut self,
        mut judge: impl FnMut(&Line, &mut Self) -> Result<Title>,
    ) -> Result<Option<Line>> {
        let (mut last, mut titles) = (None, 0);
        while let Some(line) = self.peek(0)? {
            if !line.is_comment() {
                match judge(&line, self)? {
                    Title::No => break,
                    Title::Last => return self.take(),
                    Title::Yes if titles < MAX_TITLES => titles += 1,
                    Title::Yes => {
                        return Err(invalid!("it has no rows in its first {MAX_TITLES} lines"));
                    }
                }
            }
            last = self.take()?;
        }
        Ok(last)
    }

    /// The first of the next `count` rows, with the comments among them. They stay to be taken.
    pub(crate) fn sample(&mut self, count: usize) -> Result<Vec<Line>> {
        let (mut sample, mut rows, mut len) = (Vec::new(), 0, 0);
        while rows < count.min(SAMPLE_ROWS) && len < MAX_SPAN {
            let Some(line) = self.peek(sample.len())? else { break };
            rows += usize::from(!line.is_comment());
            len += size_of::<Line>() + line.text.len();
            sample.push(line);
        }
        Ok(sample)
    }

    /// Passes the next `count` lines, or all if there are fewer.
    pub(crate) fn skip(&mut self, count: usize) -> Result<()> {
        for _ in 0..count {
            if self.ahead.pop_front().is_none() && self.cut()?.is_none() {
                break;
            }
            self.taken += 1;
        }
        Ok(())
    }

    /// Has `parse` read what should be the last `count` lines. A wrong count, whose error
    /// `mismatch` gives, is blamed before any row, since it has rows read as what they are not.
    pub(crate) fn counted<T>(
        &mut self,
        count: usize,
        mismatch: impl FnOnce(usize) -> Error,
        parse: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let before = self.taken;
        let parsed = parse(self);
        if let Ok(_) | Err(Error::Invalid(_)) = parsed {
            self.skip(usize::MAX)?;
            if self.taken - before != count {
                return Err(mismatch(self.taken - before));
            }
        }
        parsed
    }

    /// Parses the next `count` lines, or all if there are fewer, and keeps what they give. An error
    /// is that of the first bad line.
    pub(crate) fn parse<T: Send>(
        &mut self,
        count: usize,
        dialect: Dialect,
        parse: impl Fn(&Row) -> Result<Option<T>> + Sync,
    ) -> Result<Vec<T>> {
        let add = |all: &mut Vec<T>, row: &Row| parse(row).map(|parsed| all.extend(parsed));
        let mut all = self.gather(count, dialect, add)?;
        all.shrink_to_fit();
        Ok(all)
    }

    /// The same, into something other than a list.
    pub(crate) fn gather<G: Gathered>(
        &mut self,
        count: usize,
        dialect: Dialect,
        add: impl Fn(&mut G, &Row) -> Result<()> + Sync,
    ) -> Result<G> {
        let (end, mut all) = (self.taken.saturating_add(count), G::with_capacity(0));
        let mut round = self.take_round(end)?;
        round.append(&mut self.aside);
        while !round.is_empty() {
            let mut parsed = Vec::new();
            let next = rayon::in_place_scope(|scope| {
                let blocks = round.par_iter().map(|block| block.parse(dialect, &add));
                scope.spawn(|_| blocks.collect_into_vec(&mut parsed));
                self.take_round(end)
            });
            for block in parsed {
                let (rows, marks) = block?;
                all.add_later(rows)?;
                self.marks.add(marks);
            }
            round = next?;
        }
        Ok(all)
    }

    /// Takes lines for all threads, until `end` have been taken in all.
    fn take_round(&mut self, end: usize) -> Result<Vec<Block>> {
        let (mut round, mut block, mut len) = (Vec::new(), Block::default(), 0);
        while self.taken < end && len < ROUND_LEN {
            if let Some(line) = self.ahead.pop_front() {
                block.push(line.number, line.text.as_bytes());
            } else if let Some((number, bytes)) = self.cut()? {
                block.push(number, bytes);
                self.taken += self.take_plain_rows(&mut block, end - self.taken - 1);
            } else {
                break;
            }
            self.taken += 1;
            if block.len() >= BLOCK_LEN {
                len += block.len();
                round.push(std::mem::take(&mut block));
            }
        }
        round.extend(Some(block).filter(|block| block.len() > 0));
        Ok(round)
    }

    /// Takes up to `most` of the rows after the line just cut, as `cut` would but in one copy. It
    /// stops at a line that needs a closer look, and gives how many it has taken.
    fn take_plain_rows(&mut self, block: &mut Block, most: usize) -> usize {
        let held = self.window.rest();
        let held = &held[..held.len().min(BLOCK_LEN)];
        let plain = &held[..memchr::memchr2(b'"', b'#', held).unwrap_or(held.len())];
        let mut allowed = 0..most.min(self.most_rows - self.rows);
        let (len, rows) = block.push_while(self.window.line_number(), plain, |line| {
            !is_empty(line) && !self.is_end.is_some_and(|it| it(line)) && allowed.next().is_some()
        });
        self.window.pass_lines(len, rows);
        self.rows += rows;
        rows
    }
}

/// Whether a line is what a spreadsheet saves for a row without values.
fn is_empty(line: &[u8]) -> bool {
    let is_filler = |it: char| it.is_whitespace() || matches!(it, ',' | ';' | '"');
    let first = line.iter().find(|&&byte| !byte.is_ascii() || !is_filler(byte.into()));
    first
        .is_none_or(|byte| !byte.is_ascii() && String::from_utf8_lossy(line).chars().all(is_filler))
}

/// Has `parse` read the lines that are left.
pub(crate) fn parse<T>(
    window: &mut Window,
    parse: impl FnOnce(&mut Lines) -> Result<T>,
) -> Result<T> {
    let mut lines = Lines::new(window);
    let parsed = parse(&mut lines)?;
    lines.marks.check().map(|()| parsed)
}
