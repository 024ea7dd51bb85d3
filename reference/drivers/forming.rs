// Calls formingMagicSquare(s), with s a slice or a vector of vectors, or a 3×3 array.
#![no_main]

include!("{{file}}");

mod judge_driver {
    use std::io::Write;

    trait Grid {
        fn of(rows: Vec<Vec<i32>>) -> Self;
    }

    macro_rules! grids {
        ($rows:ident: $($kind:ty => $made:expr,)*) => {$(
            impl Grid for $kind {
                fn of($rows: Vec<Vec<i32>>) -> Self {
                    $made
                }
            }
        )*};
    }

    grids! { rows:
        Vec<Vec<i32>> => rows,
        &[Vec<i32>] => rows.leak(),
        &mut [Vec<i32>] => rows.leak(),
        &Vec<Vec<i32>> => Box::leak(Box::new(rows)),
        &mut Vec<Vec<i32>> => Box::leak(Box::new(rows)),
        [[i32; 3]; 3] => [0, 1, 2].map(|row| [0, 1, 2].map(|column| rows[row][column])),
        &[[i32; 3]; 3] => Box::leak(Box::new(Grid::of(rows))),
    }

    /// With `no_main`, the student's own `main` is an ordinary function and this is the entry.
    #[no_mangle]
    extern "C" fn main() -> i32 {
        let input = std::io::read_to_string(std::io::stdin()).unwrap();
        let row = |line: &str| line.split_whitespace().map(|word| word.parse().unwrap()).collect();
        let cost = format!("{:?}", super::{{function}}(Grid::of(input.trim().lines().map(row).collect())));
        // A function that returns nothing has printed its answer.
        if cost != "()" {
            std::fs::write(std::env::var("JUDGE_RESULT").unwrap(), cost).unwrap();
        }
        std::io::stdout().flush().map_or(1, |()| 0)
    }
}
