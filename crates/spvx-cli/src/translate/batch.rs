//! Runs jobs side by side, and reports them in their own order.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Mutex;

use rayon::prelude::*;
use spvx::{Module, Options, Translation, Translator};

use super::Arguments;
use super::plan::{Job, Part};
use crate::input::Input;
use crate::messages::{Failure, Message, Reporter, guarded, refused};
use crate::output;

/// What became of a part. Its files were written unless one of the messages is an error.
struct Outcome {
    entry_point: Option<String>,
    messages: Vec<Message>,
}

pub struct Batch<'a> {
    pub arguments: &'a Arguments,
    /// The options for each target, without the choice of an entry point.
    pub options: HashMap<spvx::Target, Options>,
}

impl Batch<'_> {
    /// Refuses the whole batch if a part would replace a file that spvx did not write.
    pub fn spare_files(&self, jobs: &[Job<'_>]) -> Result<(), Failure> {
        let spare = |input: &Input, part: &Part| {
            let translate = || self.translate_part(&input.read_module(self.arguments.limits.get())?, input, part);
            // A pipe cannot be read twice.
            let is_file = || input.path().is_some_and(Path::is_file);
            let replacement = || is_file().then(|| guarded(input, translate).ok())?.map(Translation::into_source);
            part.source.spare(replacement, "choose another --out-dir").err()
        };
        let refusal = jobs.par_iter().find_map_first(|job| job.parts.iter().find_map(|part| spare(job.input, part)));
        refusal.map_or(Ok(()), Err)
    }

    /// Runs and reports every job. One bad module does not stop the others.
    pub fn run(&self, jobs: &[Job<'_>], reporter: &mut Reporter) {
        let queue = Mutex::new((reporter, 0, HashMap::new()));
        // `par_bridge` starts the jobs in order, so that few results wait for an earlier one.
        jobs.iter().enumerate().par_bridge().for_each_init(Option::default, |translator, (index, job)| {
            let outcomes = guarded(job.input, || self.translate(job, translator));
            let (reporter, next, waiting) = &mut *queue.lock().expect("reporting does not panic");
            reporter.advance();
            waiting.insert(index, outcomes);
            while let Some(outcomes) = waiting.remove(next) {
                report(&jobs[*next], outcomes, reporter);
                *next += 1;
            }
        });
    }

    fn translate(
        &self,
        Job { input, parts }: &Job<'_>,
        kept: &mut Option<Translator>,
    ) -> Result<Vec<Outcome>, Failure> {
        let (edits, limits) = (&self.arguments.translation.edits, self.arguments.limits.get());
        let bytes = input.read(limits)?;
        // With one translation and nothing to edit, the module need not be kept, which saves a copy.
        if let ([part], true) = (&parts[..], edits.is_empty()) {
            // The translator is taken out while it works, so that it is not used again after a panic.
            let mut translator = kept.take().unwrap_or_else(|| Translator::new().with_limits(limits));
            let translation = translator.translate(&bytes, &part.entry.apply(self.options[&part.target].clone()));
            *kept = Some(translator);
            return Ok(vec![self.finish(input, part, translation.map_err(refused(input)))]);
        }
        let module = Module::parse_with_limits(&bytes, limits).map_err(refused(input))?;
        let translate = |part| guarded(input, || self.translate_part(&module, input, part));
        Ok(parts.par_iter().map(|part| self.finish(input, part, translate(part))).collect())
    }

    fn translate_part(&self, module: &Module, input: &Input, part: &Part) -> Result<Translation, Failure> {
        let (module, entry) = self.arguments.translation.edits.apply(module, input, &part.entry)?;
        module.translate(&entry.apply(self.options[&part.target].clone())).map_err(refused(input))
    }

    fn finish(&self, input: &Input, part: &Part, translation: Result<Translation, Failure>) -> Outcome {
        let translation = match translation {
            Ok(translation) => translation,
            Err(failure) => {
                return Outcome { entry_point: part.entry.name().map(Into::into), messages: vec![*failure] };
            }
        };
        let diagnostics = translation.diagnostics().iter().filter(|own| self.arguments.targets.heeds(own));
        let mut messages = self.arguments.warnings.messages(diagnostics, &[input]);
        if !messages.iter().any(Message::is_error) {
            messages.extend(self.write(part, &translation).err().map(|failure| *failure));
        }
        Outcome { entry_point: Some(translation.manifest().entry_point().into()), messages }
    }

    fn write(&self, part: &Part, translation: &Translation) -> Result<(), Failure> {
        if self.arguments.out_dir.is_some() {
            part.source.create_folder()?;
        }
        let manifest = part.manifest.as_ref().map(|output| (output, output::json(translation.manifest())));
        let mut contents = vec![(&part.source, translation.source().as_bytes())];
        contents.extend(manifest.iter().map(|(output, json)| (*output, json.as_bytes())));
        output::write_all(&contents)
    }
}

fn report(job: &Job<'_>, outcomes: Result<Vec<Outcome>, Failure>, reporter: &mut Reporter) {
    let outcomes = outcomes.unwrap_or_else(|failure| {
        reporter.report(&failure);
        reporter.failed(job.parts.len());
        Vec::new()
    });
    for (part, Outcome { entry_point, messages }) in job.parts.iter().zip(outcomes) {
        let has_failed = messages.iter().any(Message::is_error);
        for mut message in messages {
            if job.parts.len() > 1 {
                let entry = part.entry.name().map(|name| format!(" `{name}`")).unwrap_or_default();
                message = message.with_line(&format!("translating{entry} for {}", part.target));
            }
            reporter.report(&message.of_translation(part.target, entry_point.as_deref()));
        }
        if has_failed {
            reporter.failed(1);
        } else {
            reporter.translated(job.input, part.target, entry_point.as_deref(), &part.source);
        }
    }
}
