//! Reads the usage files that a shader's `prebuilt` names.

use super::schema::Text;
use super::spec::Placed;
use super::values::Reader;
use crate::base::{Source, Sources};
use drift_compose::base::{Fault, Span};
use drift_types::table::read_usage;

impl Reader<'_> {
    /// The keys that `files` give the shader `name`, each at its line. The files join `sources`.
    pub(super) fn prebuilt(
        &mut self,
        name: &str,
        files: &[Text],
        sources: &mut Sources,
    ) -> Vec<Placed<String>> {
        let mut keys = Vec::new();
        for written in files {
            let file = sources.add(Source::read(&self.path(written)));
            let source = sources.get(file);
            if let Some(fault) = source.fault() {
                self.faults.push(Fault { span: Some(self.span(written)), ..fault });
                continue;
            }
            let lines = source.text.split_inclusive('\n').scan(0, |end, line| {
                let start = std::mem::replace(end, *end + line.len());
                Some(Span::new(file, start..start + line.trim_end().len()))
            });
            let lines = Vec::from_iter(lines);
            match read_usage(&source.text) {
                Ok(entries) => {
                    keys.extend(entries.into_iter().filter_map(|(line, [shader, _, key])| {
                        (shader == name).then(|| Placed { value: key, span: lines[line - 1] })
                    }))
                }
                Err((line, cause)) => {
                    self.faults.push(Fault::at(
                        lines[line - 1],
                        format!("this is no usage file: {cause}"),
                    ));
                }
            }
        }
        keys
    }
}
