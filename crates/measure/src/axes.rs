//! The ellipsoid with a region's second moments.

use gpuvision_regions::{Frame, Moments};

/// Jacobi's method converges quadratically, and needs about four.
const MOST_SWEEPS: usize = 12;

/// Its full axes, from the longest. A picture has no middle one.
pub(crate) fn lengths(Frame { lattice, spacing }: Frame, moments: &Moments) -> [f64; 3] {
    let covariance = moments.covariance();
    let scaled = [0, 1, 2].map(|a| [0, 1, 2].map(|b| covariance[a][b] * (spacing[a] * spacing[b])));
    let mut variances = eigenvalues(scaled).map(|variance| variance.max(0.0));
    variances.sort_by(|a, b| b.total_cmp(a));
    // Along an axis of length L, an ellipse has a variance of L² / 16 and an ellipsoid L² / 20.
    match variances {
        [major, minor, _] if lattice.depth == 1 => {
            [major, f64::NAN, minor].map(|it| 4.0 * it.sqrt())
        }
        all => all.map(|variance| (20.0 * variance).sqrt()),
    }
}

/// By Jacobi's rotations. The closed form loses half the digits where two are equal, as in a ball.
fn eigenvalues(mut matrix: [[f64; 3]; 3]) -> [f64; 3] {
    let negligible = f64::EPSILON * (matrix[0][0] + matrix[1][1] + matrix[2][2]);
    for _ in 0..MOST_SWEEPS {
        let mut is_diagonal = true;
        for [p, q, r] in [[0, 1, 2], [1, 2, 0], [0, 2, 1]] {
            let off = matrix[p][q];
            if off.abs() <= negligible {
                continue;
            }
            let cotangent = (matrix[q][q] - matrix[p][p]) / (2.0 * off);
            let tangent =
                cotangent.signum() / (cotangent.abs() + (cotangent * cotangent + 1.0).sqrt());
            let cosine = (tangent * tangent + 1.0).sqrt().recip();
            let (rp, rq) = (matrix[r][p], matrix[r][q]);
            matrix[p][p] -= tangent * off;
            matrix[q][q] += tangent * off;
            for (a, b, value) in [
                (p, q, 0.0),
                (r, p, cosine * (rp - tangent * rq)),
                (r, q, cosine * (rq + tangent * rp)),
            ] {
                (matrix[a][b], matrix[b][a]) = (value, value);
            }
            is_diagonal = false;
        }
        if is_diagonal {
            break;
        }
    }
    [0, 1, 2].map(|axis| matrix[axis][axis])
}

#[test]
fn a_full_matrix_with_a_double_eigenvalue_keeps_its_digits() {
    let mut found = eigenvalues([[2.0, 1.0, 1.0], [1.0, 2.0, 1.0], [1.0, 1.0, 2.0]]);
    found.sort_by(f64::total_cmp);
    assert!(
        found.iter().zip([1.0, 1.0, 4.0]).all(|(found, true_one)| (found - true_one).abs() < 1e-14)
    );
}
