//! What becomes of the command's bytes. [`Output::accept`] is the one point that all of them pass, before the log and
//! before the client.

use super::client::Client;
use super::lines::WholeLines;
use super::streaming::Streaming;
use super::window::Window;
use crate::call::Call;
use crate::masking::Masking;
use crate::recording::{Recording, Stream};

pub struct Output<'a> {
    masking: Option<Masking>,
    /// None where both streams share one pipe, and so are in order already.
    lines: Option<WholeLines>,
    target: Target<'a>,
}

/// Where bytes go once they are in the log's order.
struct Target<'a> {
    call: &'a Call,
    recording: Recording<'a>,
    client: Client,
    view: View,
    /// Whether the client reads a regular file, and so waits for nobody who holds it.
    is_file: bool,
}

/// What the client sees while the command runs.
enum View {
    /// A head as it comes, the rest of the result at the end.
    Streaming(Box<Streaming>),
    /// Everything, in a regular file, where the result replaces it from this offset on.
    File(u64),
    Window(Window),
    /// Everything, for good.
    Raw,
    /// Nothing: the client has gone, and a background process writes on into the log.
    Background,
}

impl<'a> Output<'a> {
    pub fn new(call: &'a Call, merged: bool, window: Option<Window>, masking: Option<Masking>) -> Output<'a> {
        let client = Client::new(merged);
        let start = client.start_in_file();
        let view =
            window.map(View::Window).or(start.map(View::File)).unwrap_or_else(|| View::Streaming(Box::default()));
        let view = if call.stays_raw() { View::Raw } else { view };
        let target = Target { call, recording: Recording::new(call), client, view, is_file: start.is_some() };
        Output { masking, lines: (!merged).then(WholeLines::default), target }
    }

    pub fn accept(&mut self, stream: Stream, bytes: &[u8]) {
        let masked = self.masking.as_mut().map(|masking| masking.push(stream, bytes));
        self.pass_on(stream, masked.as_deref().unwrap_or(bytes));
    }

    /// The masker holds an unfinished line, of which it cannot yet say what is secret.
    fn release_masked(&mut self) {
        for stream in [Stream::Out, Stream::Err] {
            if let Some(rest) = self.masking.as_mut().map(|masking| masking.finish(stream)) {
                self.pass_on(stream, &rest);
            }
        }
    }

    fn pass_on(&mut self, stream: Stream, bytes: &[u8]) {
        if bytes.is_empty() {
            return;
        }
        match &mut self.lines {
            Some(lines) => lines.push(stream, bytes, |stream, bytes| self.target.take(stream, bytes)),
            None => self.target.take(stream, bytes),
        }
        if matches!(self.target.view, View::Raw) {
            self.stop_waiting_for_lines();
        }
        self.target.client.flush();
    }

    /// Sends on what should wait no longer.
    pub fn tick(&mut self) {
        let Target { call, recording, client, view, .. } = &mut self.target;
        let has_log = match view {
            View::Streaming(streaming) => streaming.tick(call, recording, self.lines.as_ref(), client),
            View::Window(window) => window.tick(recording, client),
            _ => true,
        };
        if !has_log {
            self.go_raw();
        }
        self.target.client.flush();
    }

    /// Hands over all that is held, as it is, and holds nothing back from now on.
    pub fn go_raw(&mut self) {
        self.stop_waiting_for_lines();
        self.target.go_raw();
    }

    /// Delivers the result. Whatever comes after it passes raw.
    pub fn finish(&mut self, status: i32) {
        self.release_masked();
        self.stop_waiting_for_lines();
        self.target.finish(status);
    }

    pub fn closed_streams(&self) -> Vec<Stream> {
        [Stream::Out, Stream::Err].into_iter().filter(|stream| self.target.client.has_closed(*stream)).collect()
    }

    /// Arranges for output that comes after our exit, and says whether that needs stdout.
    pub fn prepare_for_background(&mut self) -> bool {
        let target = &mut self.target;
        if target.is_file {
            return true;
        }
        let Some(log) = target.recording.keep_log() else { return true };
        target.client.notice(&format!("background output goes to {}", log.display()));
        target.client.flush();
        target.view = View::Background;
        false
    }

    fn stop_waiting_for_lines(&mut self) {
        for (stream, bytes) in self.lines.take().into_iter().flat_map(|mut lines| lines.take()) {
            self.target.take(stream, &bytes);
        }
    }
}

impl Drop for Output<'_> {
    fn drop(&mut self) {
        self.release_masked();
    }
}

impl Target<'_> {
    fn take(&mut self, stream: Stream, bytes: &[u8]) {
        let offset = self.recording.len_of(stream);
        // Once the output passes raw, only a log that the client has been told of is carried on.
        let is_wanted = !matches!(self.view, View::Raw) || self.recording.keeps_log();
        let is_recorded = is_wanted && self.recording.push(stream, bytes).is_ok();
        match &mut self.view {
            View::Background => {}
            View::Raw => self.client.write(stream, bytes),
            View::Streaming(streaming) if is_recorded => streaming.note(stream, bytes),
            View::Window(window) if is_recorded => window.take(stream, bytes, &mut self.client),
            View::File(_) if is_recorded => self.client.write(stream, bytes),
            // There is no room for a log, so nothing may be left out.
            view => {
                let sent = if let View::Streaming(streaming) = view { streaming.sent_from(stream, offset) } else { 0 };
                self.go_raw();
                self.client.write(stream, bytes.get(sent..).unwrap_or_default());
            }
        }
    }

    fn go_raw(&mut self) {
        match std::mem::replace(&mut self.view, View::Raw) {
            View::Streaming(streaming) => streaming.send_rest_raw(&self.recording, &mut self.client),
            View::Window(window) => window.send_rest_raw(&self.recording, &mut self.client),
            View::File(_) | View::Raw | View::Background => {}
        }
        self.client.finish();
    }

    fn finish(&mut self, status: i32) {
        let Target { call, recording, client, .. } = self;
        let is_delivered = match &mut self.view {
            View::Streaming(streaming) => streaming.finish(call, recording, status, client),
            View::Window(window) => window.finish(call, recording, status, client),
            View::File(start) => call
                .finish(recording, status, None)
                .is_some_and(|result| client.replace_in_file(*start, result.text.as_bytes(), recording.head()).is_ok()),
            View::Raw | View::Background => true,
        };
        if is_delivered {
            self.view = View::Raw;
        }
        self.go_raw();
    }
}
