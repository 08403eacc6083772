//! Vectors of one byte a dimension. Only their direction means anything.

pub type Vector = Vec<i8>;

/// The similarity of two vectors of one model, from -1 to 1. A vector of zeros is like nothing.
pub fn cosine(a: &[i8], b: &[i8]) -> f32 {
    let dot = |a: &[i8], b: &[i8]| a.iter().zip(b).map(|(&a, &b)| i32::from(a) * i32::from(b)).sum::<i32>() as f32;
    let lengths = (dot(a, a) * dot(b, b)).sqrt();
    if lengths == 0.0 { 0.0 } else { dot(a, b) / lengths }
}

/// The direction midway between those of `vectors`.
pub fn between(vectors: &[Vector]) -> Vector {
    let mut sum = vec![0.0; vectors.first().map_or(0, Vec::len)];
    for vector in vectors {
        let length = vector.iter().map(|&it| f32::from(it).powi(2)).sum::<f32>().sqrt().max(1.0);
        sum.iter_mut().zip(vector).for_each(|(sum, &value)| *sum += f32::from(value) / length);
    }
    quantize(&sum)
}

/// Scales by the largest component, not by the length, which would leave most of a byte's range unused.
pub(super) fn quantize(values: &[f32]) -> Vector {
    let largest = values.iter().fold(f32::MIN_POSITIVE, |largest, value| largest.max(value.abs()));
    values.iter().map(|value| (value / largest * f32::from(i8::MAX)).round() as i8).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lengths_of_vectors_do_not_move_what_is_between_them() {
        assert_eq!(between(&[vec![127, 0], vec![0, 3]]), [127, 127]);
        assert_eq!(between(&[vec![127, -40]]), [127, -40]);
    }

    #[test]
    fn quantizing_keeps_the_angle() {
        let (a, b) = (quantize(&[0.03, 0.04]), quantize(&[40.0, 30.0]));
        assert!((cosine(&a, &b) - 0.96).abs() < 0.005);
        assert_eq!(cosine(&a, &quantize(&[0.0, 0.0])), 0.0);
    }
}
