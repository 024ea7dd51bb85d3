-- Each member with their number of loans, by name.
SELECT name, count(title)
FROM members LEFT JOIN loans ON member = id
GROUP BY id
ORDER BY name;
