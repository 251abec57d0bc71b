//! The life of the server, and the loop that takes its messages one at a time.

use super::commands;
use super::diagnostics::Publisher;
use super::state::{State, log};
use super::transport::{Refusal, receive, respond};
use crate::failure::Failure;
use drift_shaders::analysis::{Event, STACK_BYTES, Workspace};
use lsp_server::{ErrorCode, Message, Notification, Request};
use lsp_types::notification::{self, Notification as _};
use lsp_types::request::{self, Request as _};
use serde_json::{Value, json};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, Sender};

enum Input {
    Message(Message),
    Event(Event),
    End,
}

struct Server {
    inputs: Sender<Input>,
    /// From `initialize` until `shutdown`.
    state: Option<State>,
    publisher: Publisher,
    has_shut_down: bool,
}

/// Serves until the client says `exit`, or goes. As the protocol asks, that is a failure unless it
/// has said `shutdown` first.
pub fn serve() -> Result<(), Failure> {
    let (inputs, received) = mpsc::channel();
    let messages = inputs.clone();
    std::thread::spawn(move || {
        let mut stdin = std::io::stdin().lock();
        while let Some(message) = receive(&mut stdin) {
            _ = messages.send(Input::Message(message));
        }
        _ = messages.send(Input::End);
    });
    let run = move || {
        Server { inputs, state: None, publisher: Publisher::default(), has_shut_down: false }
            .run(&received)
    };
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(run);
    match thread
        .map_err(|cause| Failure::Other(format!("cannot start the server: {cause}")))?
        .join()
    {
        Ok(true) => Ok(()),
        _ => {
            Err(Failure::Other("the editor has gone without asking the server to shut down".into()))
        }
    }
}

/// Runs `work`. A panic is a fault of drift's, which the hook has printed, and ends only that.
fn survive<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}

fn answer<R: request::Request>(
    state: &State,
    params: Value,
    handle: fn(&State, R::Params) -> Result<R::Result, Refusal>,
) -> Result<Value, Refusal> {
    let params = serde_json::from_value(params)
        .map_err(|cause| Refusal(ErrorCode::InvalidParams, cause.to_string()))?;
    Ok(json!(handle(state, params)?))
}

impl Server {
    /// Returns whether it has been shut down. Checks start and problems are sent only when no
    /// message waits, so that a burst of changes is checked once.
    fn run(mut self, received: &Receiver<Input>) -> bool {
        loop {
            let input = match received.try_recv() {
                Ok(input) => input,
                Err(_) if survive(|| self.catch_up()) == Some(true) => continue,
                Err(_) => received.recv().unwrap_or(Input::End),
            };
            match input {
                Input::End => return self.has_shut_down,
                Input::Message(Message::Notification(it))
                    if it.method == notification::Exit::METHOD =>
                {
                    return self.has_shut_down;
                }
                Input::Message(Message::Notification(it)) => drop(survive(|| self.notice(it))),
                Input::Message(Message::Request(request)) => {
                    let id = request.id.clone();
                    let failed = || {
                        Err(Refusal(
                            ErrorCode::InternalError,
                            "drift has failed on this request; please report this".into(),
                        ))
                    };
                    if let Some(result) =
                        survive(|| self.request(request)).unwrap_or_else(failed).transpose()
                    {
                        respond(id, result);
                    }
                }
                Input::Message(Message::Response(_)) => {}
                Input::Event(event) => {
                    self.state
                        .iter_mut()
                        .zip([event])
                        .for_each(|(state, event)| state.workspace.take(event));
                    self.publisher.invalidate();
                }
            }
        }
    }

    /// Does one step of what no message asks for. Returns whether there may be more.
    fn catch_up(&mut self) -> bool {
        let Some(state) = &mut self.state else { return false };
        state.workspace.refresh();
        state.workspace.take_watch_failure().inspect(|error| log(error.to_string()));
        self.publisher.step(state)
    }

    fn notice(&mut self, Notification { method, params }: Notification) {
        let Some(state) = self.state.as_mut().filter(|_| !method.starts_with("$/")) else { return };
        if let Err(cause) = state.notice(&method, params) {
            log(format!("cannot read `{method}`: {cause}"));
        }
        if let Some(path) =
            state.latest.as_ref().filter(|_| method == notification::DidOpenTextDocument::METHOD)
        {
            self.publisher.forget_version(path);
        }
        self.publisher.invalidate();
    }

    /// The result of a request, or `None` if another thread is to answer it.
    fn request(
        &mut self,
        Request { id, method, params }: Request,
    ) -> Result<Option<Value>, Refusal> {
        let is_initialize = method == request::Initialize::METHOD;
        let state = match &mut self.state {
            _ if self.has_shut_down => {
                return Err(Refusal(ErrorCode::InvalidRequest, "the server has shut down".into()));
            }
            Some(_) if is_initialize => {
                return Err(Refusal(
                    ErrorCode::InvalidRequest,
                    "the server is initialized already".into(),
                ));
            }
            Some(state) => state,
            None if is_initialize => return self.initialize(&params).map(Some),
            None => {
                return Err(Refusal(
                    ErrorCode::ServerNotInitialized,
                    "the first request must be `initialize`".into(),
                ));
            }
        };
        state.workspace.refresh();
        macro_rules! route {
            ($($request:ident => $handler:ident,)*) => {
                match method.as_str() {
                    $(request::$request::METHOD => answer::<request::$request>(state, params, State::$handler).map(Some),)*
                    request::ExecuteCommand::METHOD => state.execute(&id, params),
                    request::Shutdown::METHOD => {
                        (self.state, self.has_shut_down) = (None, true);
                        Ok(Some(Value::Null))
                    }
                    _ => Err(Refusal(ErrorCode::MethodNotFound, format!("drift has no method `{method}`"))),
                }
            };
        }
        route! {
            CodeActionRequest => code_actions,
            Completion => completion,
            DocumentSymbolRequest => document_symbols,
            GotoDefinition => definition,
            HoverRequest => hover,
            PrepareRenameRequest => prepare_rename,
            References => references,
            Rename => rename,
            SignatureHelpRequest => signature_help,
            WorkspaceSymbolRequest => workspace_symbols,
        }
    }

    fn initialize(&mut self, params: &Value) -> Result<Value, Refusal> {
        if !params.is_object() {
            return Err(Refusal(ErrorCode::InvalidParams, "`initialize` takes an object".into()));
        }
        let events = self.inputs.clone();
        let workspace = Workspace::new(move |event| _ = events.send(Input::Event(event)));
        let state =
            self.state.insert(State::new(params, workspace.map_err(|error| error.to_string())?));
        Ok(json!(state.client.offer(commands::ALL)))
    }
}
