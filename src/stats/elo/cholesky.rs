//! Solves linear equations whose matrix is symmetric and positive definite, by Cholesky decomposition.

/// A square matrix, as a list of rows.
pub type Matrix = Vec<Vec<f64>>;

/// The decomposition of a matrix `A` into `transpose(U) * U`, where `U` is upper triangular.
pub struct Cholesky {
    /// The matrix `U`. The entries below its diagonal are left over from `A`, and are never read.
    upper: Matrix,
}

impl Cholesky {
    /// Decomposes a symmetric matrix. Returns `None` if the matrix is not positive definite.
    pub fn new(mut matrix: Matrix) -> Option<Self> {
        for i in 0..matrix.len() {
            let (finished_rows, remaining_rows) = matrix.split_at_mut(i);
            let row = &mut remaining_rows[0][i..];
            for finished in finished_rows {
                subtract_multiple(row, finished[i], &finished[i..]);
            }
            let diagonal = (row[0] > 0.0).then(|| row[0].sqrt())?;
            row[0] = diagonal;
            row[1..].iter_mut().for_each(|entry| *entry /= diagonal);
        }
        Some(Self { upper: matrix })
    }

    /// Returns the vector `x` for which `A * x` equals `right_side`.
    pub fn solve(&self, right_side: Vec<f64>) -> Vec<f64> {
        let mut x = right_side;
        // Forward substitution, with `transpose(U)`.
        for (i, row) in self.upper.iter().enumerate() {
            let value = x[i] / row[i];
            x[i] = value;
            subtract_multiple(&mut x[i + 1..], value, &row[i + 1..]);
        }
        // Back substitution, with `U`.
        for (i, row) in self.upper.iter().enumerate().rev() {
            x[i] = (x[i] - dot(&row[i + 1..], &x[i + 1..])) / row[i];
        }
        x
    }

    /// Returns the inverse of `A`. The inverse is symmetric, so each column that is solved for is also a row.
    pub fn inverse(&self) -> Matrix {
        let size = self.upper.len();
        let unit_vector = |axis: usize| (0..size).map(|i| f64::from(i == axis)).collect();
        (0..size).map(|axis| self.solve(unit_vector(axis))).collect()
    }
}

/// Returns the dot product of two vectors.
pub fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(a, b)| a * b).sum()
}

/// Subtracts `factor * vector` from `target`.
fn subtract_multiple(target: &mut [f64], factor: f64, vector: &[f64]) {
    target.iter_mut().zip(vector).for_each(|(entry, value)| *entry -= factor * value);
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The factor `U` has the rows (2, 1, -1), (0, 4, 2) and (0, 0, 1), so no step has a rounding error.
    fn example() -> Cholesky {
        Cholesky::new(vec![vec![4.0, 2.0, -2.0], vec![2.0, 17.0, 7.0], vec![-2.0, 7.0, 6.0]]).unwrap()
    }

    #[test]
    fn solves_a_system_with_a_known_solution() {
        assert_eq!(example().solve(vec![-6.0, -11.0, 2.0]), [1.0, -2.0, 3.0]);
    }

    #[test]
    fn the_inverse_is_the_adjugate_over_the_determinant() {
        let adjugate = [[53.0, -26.0, 48.0], [-26.0, 20.0, -32.0], [48.0, -32.0, 64.0]];
        assert_eq!(example().inverse(), adjugate.map(|row| row.map(|entry| entry / 64.0)));
    }

    #[test]
    fn refuses_a_matrix_that_is_not_positive_definite() {
        for off_diagonal in [1.0, 2.0, f64::NAN] {
            assert!(Cholesky::new(vec![vec![1.0, off_diagonal], vec![off_diagonal, 1.0]]).is_none());
        }
    }
}
