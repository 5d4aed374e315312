//! Connects a referee's game to the referee's processes.

use std::sync::{Arc, Mutex};

use super::conversation::Conversation;
use super::program::RefereeProgram;
use crate::games::Rules;
use crate::games::refereed::{self, Answer, Question, RefereeFiles, RefereeLink, Terms};
use crate::util::error::Result;
use crate::util::lock;
use crate::util::problem::Problem;

/// Greets a referee, and returns the rules of its game.
pub fn connect(program: RefereeProgram) -> Result<Rules> {
    let link = ProcessLink::open(program)?;
    refereed::Rules::connect(Terms::read(&link.hello)?, &link).map(Rules::External)
}

/// A link to one process of a referee. A process that has failed is replaced at the next question.
pub struct ProcessLink {
    program: Arc<RefereeProgram>,
    /// The first process's answer to `hello`. Every later process must say the same.
    pub hello: Arc<Answer>,
    conversation: Mutex<Option<Conversation>>,
    may_spin: bool,
    /// The questions that were sent ahead while there was no process.
    early: Mutex<Vec<Question>>,
}

impl ProcessLink {
    /// Starts the referee's first process, and greets it.
    pub fn open(program: RefereeProgram) -> Result<Self> {
        let (conversation, hello) = program.start(false)?;
        Ok(Self {
            program: program.into(),
            hello: hello.into(),
            may_spin: false,
            conversation: Mutex::new(Some(conversation)),
            early: Mutex::default(),
        })
    }

    fn start(&self) -> Result<Conversation> {
        let (mut conversation, hello) = self.program.start(self.may_spin)?;
        if !hello.means_the_same(&self.hello) {
            let problem = Problem::new("the referee answers hello otherwise than it did at first")
                .with_evidence([Answer::quote("at first", &self.hello.line)])
                .author_can(
                    "give the same answer in every process, and do not edit the referee while it is in use",
                );
            return Err(hello.blame(Question::hello().as_str(), problem));
        }
        lock(&self.early).drain(..).for_each(|question| conversation.queue(&question));
        Ok(conversation)
    }
}

impl RefereeLink for ProcessLink {
    fn send_ahead(&self, question: &Question) {
        match &mut *lock(&self.conversation) {
            Some(conversation) => conversation.queue(question),
            None => lock(&self.early).push(question.clone()),
        }
    }

    fn answer(&self, question: &Question) -> Result<Answer> {
        let mut slot = lock(&self.conversation);
        let conversation = match &mut *slot {
            Some(conversation) => conversation,
            None => slot.insert(self.start()?),
        };
        conversation.answer(question).inspect_err(|_| *slot = None)
    }

    fn finish(&self) -> Result<()> {
        lock(&self.conversation).take().map_or(Ok(()), Conversation::finish)
    }

    fn another(&self, may_spin: bool) -> Arc<dyn RefereeLink> {
        Arc::new(Self {
            program: self.program.clone(),
            hello: self.hello.clone(),
            may_spin,
            conversation: Mutex::default(),
            early: Mutex::default(),
        })
    }

    fn argument(&self) -> &str {
        &self.program.argument
    }

    fn files(&self) -> &RefereeFiles {
        &self.program.files
    }
}
