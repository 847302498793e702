insert into product values ('A-17', 'Front-row ticket', 100, 100) on conflict do nothing;

insert into customer select n, 0 from generate_series(1, 2000) as series (n) on conflict do nothing;
