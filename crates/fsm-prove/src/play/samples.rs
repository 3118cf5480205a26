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
        let starts =
            template.variables.iter().flat_map(|it| [Some(it.start), it.range.map(|it| it.1)]);
        others.extend(starts.flatten().filter_map(float));
        let spread = |own: Vec<f64>| spread(own.into_iter().chain(others.iter().copied()));
        let fields = spread(of_fields);
        let mut ints: Vec<_> =
            fields.iter().flat_map(|&it| [floor(it), floor(it).saturating_add(1)]).collect();
        ints.arrange();
        ints.dedup();
        Self {
            inputs: of_inputs.into_iter().map(spread).collect(),
            ints: ints.into_iter().map(i64::cast_unsigned).collect(),
            floats: fields.into_iter().map(f64::to_bits).collect(),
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

/// The first few numbers, with one between each two and one beyond each end.
pub(crate) fn spread(numbers: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut points = vec![0.0];
    for number in numbers {
        if points.len() <= MOST && !points.contains(&number) {
            points.push(number);
        }
    }
    points.arrange_by(f64::total_cmp);
    let between = points.array_windows().flat_map(|&[a, b]| [f64::midpoint(a, b), b]);
    let (least, most) = (points[0], points[points.len() - 1]);
    [least].into_iter().chain(between).chain([most + 1.0, least - 1.0]).collect()
}
