add jar ${udf};
create temporary function lower as 'udf.lower';
create table sample(no int,name string,city string) row format delimited fields terminated by ',' lines terminated by '\n' stored as textfile;
load data local inpath 'sample2.txt' into table sample;
select *from sample;
select lower(name) from sample;
