CREATE TABLE members (id INTEGER PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE loans (member INTEGER REFERENCES members, title TEXT NOT NULL);

INSERT INTO members VALUES (1, 'Ada'), (2, 'Bo');
INSERT INTO loans VALUES (1, 'Emma'), (1, 'Ulysses'), (2, 'Walden');
