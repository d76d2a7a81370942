//! What the other threads tell the one that owns the machines.

use std::sync::Weak;

use romancer_hardware::Buttons;

use crate::building::Outcome;
use crate::messages::{Command, Message};
use crate::tabs::Tab;

pub enum Event {
    Opened(usize, Tab),
    Said(usize, Command),
    /// With what is wrong with it.
    Garbled(usize, String),
    Closed(usize),
    /// For every tab, now and later.
    News(Message),
    Reply(usize, Message),
    Samples(usize, Vec<u8>),
    /// The files have changed, and a build has begun.
    Changed,
    /// With how many of those changes it covers.
    Built(usize, Outcome),
    /// A message from the prover.
    Found(Ticket, Message),
    Steered(Ticket, Steering),
}

/// Work is wanted for as long as the director keeps the other end of its ticket.
pub type Ticket = Weak<()>;

/// A walkthrough, as it is being worked out.
pub enum Steering {
    /// From a new game. If that way fails, it begins again.
    Begun,
    Controls(Vec<Buttons>),
    /// With why, if it failed.
    Ended(Option<String>),
}
