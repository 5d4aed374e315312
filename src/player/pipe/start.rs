//! Starts a bot and performs the `hello` handshake.

use super::{Awaited, EXIT_TIME, Link, Silence};
use crate::player::{Answer, BotContext, Deadline, Failure, RunBudget};
use crate::process::Process;
use crate::process::os::OwnPipes;
use crate::protocol::lines::Line;
use crate::protocol::{FaultKind, reply};
use crate::submission::Program;
use crate::util::error::Result;
use crate::util::problem::Problem;

/// Where a bot's pipes come from.
#[derive(Clone, Copy)]
pub enum PipeSource<'a> {
    /// A program that the keeper starts, and can restart.
    Program(&'a Program),
    /// The keeper's own stdin and stdout. A bot at their other end cannot be restarted.
    Own(&'a OwnPipes),
}

impl<'a> Link<'a> {
    /// Starts the bot, sends `hello` and waits for `ready`.
    pub fn open(
        origin: PipeSource,
        context: &'a BotContext,
        hello: &[u8],
        budget: Option<&RunBudget>,
    ) -> Result<Answer<Self>> {
        let mut link = match origin {
            PipeSource::Own(pipes) => Self::new(None, Box::new(pipes.clone()), None, context),
            PipeSource::Program(program) => {
                match program.launch.start(context.stderr_sink(), context.run.may_spin) {
                    Ok((process, pipes)) => Self::new(Some(process), pipes, program.language, context),
                    Err(error) => return Ok(Err(Failure::of_build(error.into())?)),
                }
            }
        };
        if let PipeSource::Program(program) = origin {
            link.chatter_log.program = Some(program.clone());
        }
        let form = || r#"{"ready":true}"#.to_owned();
        let deadline = Deadline::new(context.run.limits.start_time(), budget);
        // Students are given a referee to test with, and hand it in beside their bot. Do not wait for its `ready`.
        let mut is_referee = false;
        let judge = |line: &Line| {
            reply::read_ready(line).or_else(|why| {
                is_referee = reply::is_from_referee(line);
                if is_referee { Ok(()) } else { Err(why) }
            })
        };
        let awaited = link.converse(&mut &*hello, deadline, judge, form)?;
        if is_referee {
            let problem = Problem::new("it is a referee, and not a bot")
                .author_can("a bot is the program that plays; start from the one that came with the game");
            return Ok(Err(Failure::new(FaultKind::NoStart, problem)));
        }
        // Memory that a bot only reserves must not keep it from playing. If the limit on reserving may be in the way,
        // start the bot again with a limit only on memory in use. That also shows how much it really needs.
        let may_lack_room = match awaited {
            Awaited::Answer(..) => link.process.as_ref().is_some_and(Process::runs_over_reserving_runtime),
            Awaited::Silence(silence) => silence == Silence::Ended,
        };
        if may_lack_room
            && let PipeSource::Program(program) = origin
            && let Some(launch) = program.launch.without_reservation_limit()
        {
            // Let a running bot exit cleanly, because it may hold a lock file that it removes only then.
            if matches!(awaited, Awaited::Answer(..)) {
                link.close(b"", EXIT_TIME)?;
            }
            drop(link);
            let relaxed = Program { launch, ..program.clone() };
            return Self::open(PipeSource::Program(&relaxed), context, hello, budget);
        }
        match awaited {
            Awaited::Answer(..) => {
                link.chatter_log.ready(context);
                Ok(Ok(link))
            }
            Awaited::Silence(silence) => match budget.and_then(RunBudget::failure_if_spent) {
                Some(failure_if_spent) if silence == Silence::Late => Ok(Err(failure_if_spent)),
                _ => Ok(Err(link.explain_no_start(silence)?)),
            },
        }
    }
}
