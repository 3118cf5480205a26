//! The values that are worth giving to inputs and fields: the template's own numbers, and some between them.

use fsm_core::{Number, Type, floor, to_float};
use fsm_expression::{Expression, Kind, Source};
use fsm_template::ast::{HookId, Template};
use fsm_template::sort::Arrange;

/// The most numbers of the template that are used for one name.
const MOST: usize = 8;

pub(crate) struct Samples {
    /// By place in `reads`.
    pub(crate) inputs: Vec<Vec<f64>>,
    ints: Vec<u64>,
    floats: Vec<u64>,
}

impl Samples {
    pub(crate) fn new(template: &Template) -> Self {
        let (mut of_inputs, mut of_fields, mut others) =
            (vec![Vec::new(); template.inputs.len()], Vec::new(), Vec::new());
        for formula in &template.formulas {
            formula.expression.for_each_atom(&mut |atom| {
                let (mut numbers, mut sources) = (Vec::new(), Vec::new());
                collect(atom, &mut numbers, &mut sources);
                for source in sources {
                    match source {
                        Source::Input(hook) => {
                            of_inputs[template.input_of(HookId(hook))].extend(&numbers);
                        }
                        Source::Field(_) => of_fields.extend(&numbers),
                        Source::Variable(_) | Source::Ticks => others.extend(&numbers),
                    }
                }
            });
        }
        // A value may be stored or compared with a variable, and then these count too.
        for variable in &template.variables {
            others.extend(float(variable.start));
            others.extend(variable.range.and_then(|(_, most)| float(most)));
        }
        let fields = spread(&of_fields, &others);
        let mut ints = Vec::new();
        for &field in &fields {
            ints.extend([floor(field), floor(field).saturating_add(1)]);
        }
        ints.arrange();
        ints.dedup();
        Self {
            inputs: of_inputs.iter().map(|own| spread(own, &others)).collect(),
            ints: ints.iter().map(|it| it.cast_unsigned()).collect(),
            floats: fields.iter().map(|it| it.to_bits()).collect(),
        }
    }

    /// The bits of each value for a field.
    pub(crate) fn of_field(&self, ty: Type) -> &[u64] {
        match ty {
            Type::Bool => &[0, 1],
            Type::Int => &self.ints,
            Type::Float => &self.floats,
        }
    }
}

pub(crate) fn float(number: Number) -> Option<f64> {
    number.as_int().map(to_float).or(number.as_float()).filter(|it| it.is_finite())
}

fn collect(expression: &Expression, numbers: &mut Vec<f64>, sources: &mut Vec<Source>) {
    match expression.kind {
        Kind::Constant(number) => numbers.extend(float(number)),
        Kind::Read(source) => sources.push(source),
        _ => expression.operands().iter().for_each(|it| collect(it, numbers, sources)),
    }
}

/// The first few of `own` and then of `others`, with one between each two and one beyond each end.
pub(crate) fn spread(own: &[f64], others: &[f64]) -> Vec<f64> {
    let mut points = vec![0.0];
    for &number in own.iter().chain(others) {
        if points.len() <= MOST && !points.contains(&number) {
            points.push(number);
        }
    }
    points.arrange_by(f64::total_cmp);
    let (least, most) = (points[0], points[points.len() - 1]);
    let mut all = vec![least];
    for &[a, b] in points.array_windows() {
        all.extend([f64::midpoint(a, b), b]);
    }
    all.extend([most + 1.0, least - 1.0]);
    all
}
