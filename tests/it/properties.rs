//! Seeded random changes to signatures, in comments of every layout.

use docmend::java::JavaFile;
use fastrand::Rng;
use itertools::Itertools;

use crate::support::Repo;

const METHODS: usize = 150;

#[derive(Clone)]
struct Method {
    name: String,
    parameters: Vec<(&'static str, String)>,
    type_parameter: Option<&'static str>,
    returns: bool,
    throws: bool,
}

impl Method {
    fn random(number: usize, rng: &mut Rng) -> Self {
        let parameter =
            |at| (rng.choice(["int", "String", "long[]", "java.util.List<String>"]).unwrap(), format!("value{at}"));
        let parameters = (0..number % 4).map(parameter).collect();
        Self {
            name: format!("task{number}"),
            parameters,
            type_parameter: rng.bool().then_some("T"),
            returns: rng.bool(),
            throws: rng.bool(),
        }
    }

    /// One change that has a repair which needs no judgement.
    fn changed(&self, rng: &mut Rng) -> Self {
        let mut new = self.clone();
        let at = rng.usize(..new.parameters.len().max(1));
        match rng.u8(..6) {
            0 => new
                .parameters
                .iter_mut()
                .for_each(|(_, name)| name.push_str(rng.choice(["X", "WithAMuchLongerName"]).unwrap())),
            1 if at < new.parameters.len() => drop(new.parameters.remove(at)),
            2 => new.returns = false,
            3 => new.throws = false,
            4 => new.type_parameter = new.type_parameter.and(rng.bool().then_some("E")),
            _ => new.name.push_str("Now"),
        }
        new
    }

    fn code(&self, number: usize) -> String {
        let types = self.type_parameter.map_or_default(|name| format!("<{name}> "));
        let parameters = self.parameters.iter().map(|(ty, name)| format!("{ty} {name}")).join(", ");
        let uses = self
            .parameters
            .iter()
            .map(|(_, name)| format!("String.valueOf({name}).indent({}); ", &name[5..6]))
            .join("");
        let (result, end) = if self.returns { ("int", "return 1; ") } else { ("void", "") };
        let throws = if self.throws { " throws java.io.IOException" } else { "" };
        format!(
            "    public {types}{result} {}({parameters}){throws} {{ System.out.println(\"{number}\"); {uses}{end}}}\n",
            self.name
        )
    }

    fn comment(&self, linked: &Self, rng: &mut Rng) -> String {
        let types = linked.parameters.iter().map(|(ty, _)| ty.split('<').next().unwrap()).join(", ");
        let mut parts = vec![
            format!(
                "Does {}, much as {{@link #{}({types})}} does.",
                self.name.replace("task", "task number "),
                linked.name
            ),
            String::new(),
        ];
        parts.extend(self.type_parameter.map(|name| format!("@param <{name}> any type")));
        parts.extend(
            self.parameters.iter().map(|(_, name)| {
                format!("@param {name} what {{@code {name}}} is{}", " and more".repeat(rng.usize(..9)))
            }),
        );
        parts.extend(self.returns.then(|| "@return one".to_owned()));
        parts.extend(self.throws.then(|| "@throws java.io.IOException if the\ndisk fails".to_owned()));
        let lead = rng.choice(["     * ", "     *", "    ", "\t *\t"]).unwrap();
        let text = parts.join("\n").trim_end().replace('\n', &format!("\n{lead}"));
        format!(
            "    /**{}{text}{}*/\n",
            rng.choice([" ".to_owned(), format!("\n{lead}")]).unwrap(),
            rng.choice([" ", "\n     "]).unwrap()
        )
    }
}

/// A repository with the change staged, and the class before it.
fn random_change(seed: u64) -> (Repo, String) {
    let mut rng = Rng::with_seed(seed);
    let methods = (0..METHODS).map(|number| Method::random(number, &mut rng)).collect_vec();
    let (mut old, mut new) = (String::new(), String::new());
    for (number, method) in methods.iter().enumerate() {
        let comment = method.comment(&methods[rng.usize(..METHODS)], &mut rng);
        old.extend([comment.clone(), method.code(number)]);
        new.extend([comment, method.changed(&mut rng).code(number)]);
    }
    let [old, new] = [old, new].map(|members| {
        format!("/** A pool. */\npublic class Pool {{\n{members}}}\n").replace('\n', ["\n", "\r\n"][seed as usize % 2])
    });
    (Repo::staging(&old, new), old)
}

#[test]
fn a_fix_changes_only_comments_and_is_idempotent() {
    for seed in 0..4 {
        let (repo, _) = random_change(seed);
        let staged = JavaFile::parse(&repo.bytes("Pool.java")).unwrap();
        repo.sh("docmend fix").exits(0);
        let fixed = repo.read("Pool.java");
        assert!(
            fixed != staged.text && JavaFile::parse(fixed.as_bytes()).unwrap().code().eq(staged.code()),
            "seed {seed}"
        );
        repo.sh("docmend fix").exits(0);
        assert_eq!(repo.read("Pool.java"), fixed, "seed {seed}");
    }
}

#[test]
#[ignore = "needs javac"]
fn a_fix_leaves_no_doclint_message_that_the_change_brought() {
    for seed in 0..2 {
        let (repo, old) = random_change(seed);
        let messages = || {
            repo.sh("javac -Xdoclint:all -Xmaxerrs 9999 -Xmaxwarns 9999 -d .. Pool.java")
                .stderr
                .matches("Pool.java:")
                .count()
        };
        let stale = messages();
        repo.sh("docmend fix").exits(0);
        let fixed = messages();
        repo.write("Pool.java", old);
        assert!(stale > 50 && fixed == messages(), "seed {seed}: {stale} messages, then {fixed}");
    }
}
