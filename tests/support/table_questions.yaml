# Model-written. Under `plain`, code alone must be right; `open` may need the model.
# A question without SQL has no answer in its table, and must be refused. Today is 15 July 2025.
orders:
  rows: 300
  columns:
    Order ID: {serial: 1001}
    Order Date: {days: [2024-09-01, 2025-07-10]}
    Customer: [Ana Patel, Bo Chen, Carla Diaz, Dev Rao, Eva Novak, Finn Olsen, Gita Patel, Hugo Silva]
    Region: [North, South, East, West]
    Product: [Laptop, Desk Lamp, Office Chair, Monitor, USB Cable]
    Quantity: {whole: [1, 9]}
    Amount: {money: [5, 2500]}
    Status: [Shipped, Shipped, Pending, Cancelled]
  plain:
    how many rows?: select count(*) from t
    How many orders are there: select count(*) from t
    total sales by region: select Region, sum(Amount) from t group by 1
    What is the total revenue?: select sum(Amount) from t
    add up the amount column: select sum(Amount) from t
    totl amount in the North: select sum(Amount) from t where Region = 'North'
    what's the average order value: select avg(Amount) from t
    top 3 customers by revenue: select Customer, sum(Amount) from t group by 1 order by 2 desc limit 3
    which customer spent the most: select Customer from t group by 1 order by sum(Amount) desc limit 1
    who bought the most monitors: select Customer from t where Product = 'Monitor' group by 1 order by sum(Quantity) desc limit 1
    Which region has the most orders?: select Region, count(*) from t group by 1 qualify rank() over (order by count(*) desc) = 1
    which product sold the most units: select Product, sum(Quantity) from t group by 1 order by 2 desc limit 1
    how many laptops did we sell in March: select sum(Quantity) from t where Product = 'Laptop' and month("Order Date") = 3
    how many orders over $2,000: select count(*) from t where Amount > 2000
    how many orders with an amount between 100 and 500: select count(*) from t where Amount between 100 and 500
    orders with quantity of at least 8 in the West: select "Order ID" from t where Quantity >= 8 and Region = 'West'
    total amount excluding cancelled orders: select sum(Amount) from t where Status <> 'Cancelled'
    how many orders weren't shipped: select count(*) from t where Status <> 'Shipped'
    revenue per month: select strftime("Order Date", '%Y-%m'), sum(Amount) from t group by 1
    break revenue down by quarter: select sum(Amount) from t group by date_trunc('quarter', "Order Date")
    what was our best month: select strftime("Order Date", '%Y-%m') from t group by 1 order by sum(Amount) desc limit 1
    did we sell more in May or June: select sum(Quantity) from t where month("Order Date") in (5, 6) group by month("Order Date")
    sales last month: select sum(Amount) from t where month("Order Date") = 6
    total amount in 2024: select sum(Amount) from t where year("Order Date") = 2024
    total amount in Q1 2025: select sum(Amount) from t where month("Order Date") <= 3
    how many orders between 2025-01-10 and 2025-02-10: select count(*) from t where "Order Date" between '2025-01-10' and '2025-02-10'
    number of orders after March 2025: select count(*) from t where "Order Date" >= '2025-04-01'
    sales from January to March: select sum(Amount) from t where month("Order Date") <= 3
    how many different people bought monitors: select count(distinct Customer) from t where Product = 'Monitor'
    how many different customers: select count(distinct Customer) from t
    what percentage of orders were cancelled: select 100 * avg((Status = 'Cancelled')::int) from t
    what share of revenue comes from the East: select 100 * sum(Amount) filter (Region = 'East') / sum(Amount) from t
    largest single order: select "Order ID" from t order by Amount desc limit 1
    min max and average amount: select min(Amount), max(Amount), avg(Amount) from t
    median amount for desk lamps: select median(Amount) from t where Product = 'Desk Lamp'
    find the entries for Patel: select "Order ID" from t where Customer like '%Patel'
    how much did Bo Chen spend on chairs: select sum(Amount) from t where Customer = 'Bo Chen' and Product = 'Office Chair'
    total for North and South: select sum(Amount) from t where Region in ('North', 'South')
    compare average amount between East and West: select Region, avg(Amount) from t where Region in ('East', 'West') group by 1
    total amount by region and status: select Region, Status, sum(Amount) from t group by all
    earliest and latest date: select min("Order Date"), max("Order Date") from t
    what is the status of order 1042: select Status from t where "Order ID" = 1042
    customers with more than 38 orders: select Customer from t group by 1 having count(*) > 38
    any duplicate order ids?: select 1 from t where false
    list the products: select distinct Product from t
    best product in each region: select Region, Product from t group by 1, 2 qualify rank() over (partition by Region order by sum(Amount) desc) = 1
    average monthly revenue: select sum(Amount) / count(distinct month("Order Date")) from t
    count by weekday: select dayname("Order Date"), count(*) from t group by 1
    "total amount for laptops?\nand for monitors?": select sum(Amount) from t where Product = 'Monitor'
    "total amount by region\ngroup that by year instead": select year("Order Date"), sum(Amount) from t group by 1
    "select Region, count(*) from data group by 1": select Region, count(*) from t group by 1
    各Region的总金额: select Region, sum(Amount) from t group by 1
    average quantity per order: select avg(Quantity) from t
    which customers ordered laptops: select distinct Customer from t where Product = 'Laptop'
    how many orders had amount less than 100 or more than 2400: select count(*) from t where Amount < 100 or Amount > 2400
    total sales year to date: select sum(Amount) from t where year("Order Date") = 2025
    how many orders with quantity one: select count(*) from t where Quantity = 1
    list orders with just one unit: select "Order ID" from t where Quantity = 1
    how many orders with 3 units: select count(*) from t where Quantity = 3
    how many orders over .5: select count(*) from t where Amount > 0.5
    may I see the total amount: select sum(Amount) from t
    how many orders are above average: select count(*) from t where Amount > (select avg(Amount) from t)
    total amount of orders 1001 to 1010: select sum(Amount) from t where "Order ID" <= 1010
    total amount on Monday and Tuesday: select sum(Amount) from t where isodow("Order Date") <= 2
    total amount on Mondays in March: select sum(Amount) from t where isodow("Order Date") = 1 and month("Order Date") = 3
    total amount for October in 2024: select sum(Amount) from t where month("Order Date") = 10
    what percent of orders were cancelled in the North: select 100 * avg((Status = 'Cancelled')::int) from t where Region = 'North'
    how many orders over 1m:
    total amount Monday to Friday:
    total amount by 15 March:
    total amount through March:
    total amount as of March 2025:
    total for the last quarter of 2024:
    total amount for North laptops or South monitors:
    what percentage of customers bought laptops:
    what is the amount per unit:
    how many customers have no cancelled orders:
    how many customers ordered only laptops:
    how many customers bought both laptops and monitors:
    total amount for Atlantis:
    what is the growth from May to June:
    second highest amount:
    total amount for tablets:
    how many orders were returned:
    total amount of big orders:
  open:
    total takings by area: select Region, sum(Amount) from t group by 1
    how many shipments are pending: select count(*) from t where Status = 'Pending'
    average profit:
    total amount by salesperson:
    how many orders were refunded in March:
timesheet:
  rows: 120
  columns:
    Date: {days: [2025-04-01, 2025-06-30]}
    Employee: [Max Ruiz, Will Young, May Chen, Tom Lee]
    Hours: [1, 2.5, 4, 7.5, 8]
    Noise: {whole: [30, 90]}
    Time: ["1:30:00", "0:45:00"]
  plain:
    how many hours did May work: select sum(Hours) from t where Employee = 'May Chen'
    how many hours did max work: select sum(Hours) from t where Employee = 'Max Ruiz'
    how many hours did Will log in May: select sum(Hours) from t where Employee = 'Will Young' and month(Date) = 5
    total hours for Tom and May: select sum(Hours) from t where Employee in ('Tom Lee', 'May Chen')
    total hours for April and May: select sum(Hours) from t where month(Date) < 6
    how many hours did Tom and Will each work: select sum(Hours) from t where Employee in ('Tom Lee', 'Will Young') group by Employee
    average hours per month: select sum(Hours) / 3 from t
    average noise per month: select avg(Noise) from t group by month(Date)
    how many days had noise over 80: select count(distinct Date) from t where Noise > 80
    average hours by month: select avg(Hours) from t group by month(Date)
    how many hours does Tom work a month: select sum(Hours) from t where Employee = 'Tom Lee' group by month(Date)
    max hours in a day: select sum(Hours) from t group by Date qualify rank() over (order by sum(Hours) desc) = 1
    who worked more than 140 hours: select Employee from t group by 1 having sum(Hours) > 140
    who worked less than 140 hours: select Employee from t group by 1 having sum(Hours) < 140
    how many days had more than 7 hours: select count(*) from (select 1 from t group by Date having sum(Hours) > 7)
    top 2 people by hours: select Employee, sum(Hours) from t group by 1 order by 2 desc limit 2
    how many times did Tom work: select count(*) from t where Employee = 'Tom Lee'
    total entries by employee: select Employee, count(*) from t group by 1
    average entries per month: select 40
    latest hours: select Hours from t where Date = (select max(Date) from t)
    total time:
    hours in the first 2 months:
    total hours between 1 and 15 May:
    sum of the 5 highest hours:
shop:
  rows: 90
  columns:
    Order: {whole: [1001, 1040]}
    Product: [Mug, Poster, Shirt]
    Qty: {whole: [1, 4]}
    Unit Price: [9, 20]
    Discount: [0, 0, 2]
    Shipping: [0, 5]
    Total: {money: [5, 60]}
  plain:
    how many units did we sell: select sum(Qty) from t
    average order value: select sum(Total) / count(distinct "Order") from t
    average quantity per order: select sum(Qty) / count(distinct "Order") from t
    how many orders over $50: select count(*) from (select 1 from t group by "Order" having sum(Total) > 50)
    how many orders had more than 3 items: select count(*) from (select 1 from t group by "Order" having sum(Qty) > 3)
    how many orders had a discount: select count(distinct "Order") from t where Discount > 0
    how many orders have shipping and discount: select count(distinct "Order") from t where Discount > 0 and Shipping > 0
    which products cost more than 10: select distinct Product from t where "Unit Price" > 10
    how many orders had no discount:
    average order value by product:
flats:
  rows: 30
  columns:
    Unit: {serial: 101}
    Bedrooms: {whole: [0, 3]}
    Sq Ft: {whole: [400, 1400]}
    Price: {whole: [900, 3000]}
    Condition: [Good, Fair]
    Home Type: [Flat, House]
    Vacated: [2025-01-05, 2025-02-07, ""]
  plain:
    how many 2 bedroom units are there: select count(*) from t where Bedrooms = 2
    how many units have 2 or 3 bedrooms: select count(*) from t where Bedrooms > 1
    how many units are over 800 sq ft and under $2000: select count(*) from t where "Sq Ft" > 800 and Price < 2000
    how many units have a price between 1 and 2k: select count(*) from t where Price between 1000 and 2000
    how many units were vacated: select count(Vacated) from t
    price of the unit with the highest sq ft: select Price from t order by "Sq Ft" desc limit 1
    how many homes are over 800 sq ft: select count(*) from t where "Sq Ft" > 800
    what percent of good units are vacated: select 100 * count(Vacated) / count(*) from t where Condition = 'Good'
    count everything but good: select count(*) from t where Condition = 'Fair'
    average price per sq ft:
    highest condition:
donors:
  rows: 40
  columns:
    Name: [Ada Roth, Ben Hill, Cy Park, Di Best]
    Gift Amount: [10, 25, 500, 1500]
  plain:
    how many donors: select 4
    top 2 donors: select Name, sum("Gift Amount") from t group by 1 order by 2 desc limit 2
    how many people gave more than once: select 4
报销:
  rows: 60
  columns:
    日期: {days: [2025-01-01, 2025-06-30]}
    报销人: [王伟, 李娜, 张敏, 刘洋]
    部门: [市场部, 研发部]
    金额（万元）: {whole: [1, 90]}
    补贴: [0, 0, 200]
    收支: [收入, 支出]
    审批状态: [已通过, 待审批]
    备注: ["", "", 补发票]
  plain:
    金额超过50万的有几条: select count(*) from t where "金额（万元）" > 50
    金额在3到8万的有几条: select count(*) from t where "金额（万元）" between 3 and 8
    金额或补贴大于80的有几条: select count(*) from t where "金额（万元）" > 80 or 补贴 > 80
    有备注的有几条: select count(备注) from t
    有补贴的有几条: select count(*) from t where 补贴 > 0
    王伟和李娜各有几条: select count(*) from t where 报销人 in ('王伟', '李娜') group by 报销人
    补贴前两名的人: select 报销人, sum(补贴) from t group by 1 order by 2 desc, 1 limit 2
    总补贴超过1000的部门: select 部门 from t group by 1 having sum(补贴) > 1000
    人均补贴: select sum(补贴) / 4 from t
    总金额: select 收支, sum("金额（万元）") from t group by 1
    还没审批的有几条:
    前三个月的补贴:
staff:
  rows: 12
  columns:
    Name: {each: [Alice Wong, Bob Marsh, Cara Dunn, Dan Ortiz, Elif Kaya, Farid Nasr, Gus Hall, Hana Ito, Ivo Petrov, Jo May, Kim Lee, Lars Berg]}
    Department: {each: [Sales, IT, Engineering, Sales, HR, Engineering, IT, Sales, Engineering, HR, Sales, Engineering]}
    Gender: [F, M]
    Age: {each: [25, 41, 33, 58, 29, 37, 46, 23, 52, 31, 39, 44]}
    annual_salary: {whole: [38000, 120000]}
    HireDate: {days: [2016-01-01, 2025-01-01]}
    Remote: ["Yes", "No"]
    Phone: [555-0101, 555-0144, ""]
  plain:
    average salary per department: select Department, avg(annual_salary) from t group by 1
    How many employees work in Sales?: select count(*) from t where Department = 'Sales'
    how many people are in IT: select count(*) from t where Department = 'IT'
    who earns the most: select Name from t order by annual_salary desc limit 1
    salary of the oldest: select annual_salary from t order by Age desc limit 1
    who is the oldest: select Name from t order by Age desc limit 1
    what is the highest salary: select max(annual_salary) from t
    highest salary in each department: select Department, max(annual_salary) from t group by 1
    which department has the highest average salary: select Department, avg(annual_salary) from t group by 1 order by 2 desc limit 1
    What's Hana Ito's salary?: select annual_salary from t where Name = 'Hana Ito'
    how old is Alice: select Age from t where Name = 'Alice Wong'
    list staff hired after 2021: select Name from t where year(HireDate) > 2021
    how many engineers earn more than 60k: select count(*) from t where Department = 'Engineering' and annual_salary > 60000
    average salary of employees older than 40: select avg(annual_salary) from t where Age > 40
    how many are over 30 years old and under 45: select count(*) from t where Age > 30 and Age < 45
    how many are remote: select count(*) from t where Remote = 'Yes'
    who isn't remote: select Name from t where Remote = 'No'
    rows where the phone is blank: select Name from t where Phone is null
    who has no phone: select Name from t where Phone is null
    who earns above the average salary: select Name from t where annual_salary > (select avg(annual_salary) from t)
    headcount by department: select Department, count(*) from t group by 1
    the 3 lowest paid employees: select Name from t order by annual_salary limit 3
    sort by age: select Name from t
    what department is Gus Hall in: select Department from t where Name = 'Gus Hall'
    how many departments are there: select count(distinct Department) from t
    total salary of those over 40:
    average salary in Legal:
    how many employees quit:
    how many employees are students:
    how many women are there: select count(*) from t where Gender = 'F'
    average age of the men: select avg(Age) from t where Gender = 'M'
  open:
    how many colleagues are in HR: select count(*) from t where Department = 'HR'
    how many people joined in 2019: select count(*) from t where year(HireDate) = 2019
    average remuneration by team: select Department, avg(annual_salary) from t group by 1
    how many managers are there:
    average bonus:
bank:
  rows: 8
  columns:
    Date: {days: [2025-04-20, 2025-06-10]}
    Description: {each: [UBER TRIP 4471, Tesco Stores, ACME PAYROLL, Uber trip 98, Netflix.com, TESCO EXPRESS, Rent, ACME PAYROLL]}
    Amount: {each: [-14.2, -63.15, 2100, -9.8, -10.99, -7.4, -950, 2100]}
  plain:
    how much did I spend: select -sum(Amount) from t where Amount < 0
    how much did I spend on uber: select 24
    total income: select 4200
    what was my biggest expense: select 950
    total amount: select sum(Amount) from t
    how much did I earn: select 4200
    how much went out: select -sum(Amount) from t where Amount < 0
    how much did ACME pay me: select 4200
    biggest purchase: select -950
    how many expenses: select 6
    how many transactions over 60: select 4
    what did I spend the most on: select 'Rent'
    income and spending:
    how much did I spend on holidays:
stock:
  rows: 6
  columns:
    SKU: {serial: 4470}
    Item: {each: [Bolt, Nut, Washer, Hinge, Bracket, Screw]}
    Qty: {each: [40, 3, 120, 8, 15, 60]}
    Unit Price ($): {each: [0.25, 0.1, 0.05, 3.5, 2.75, 0.15]}
    Reorder Level: {each: [20, 10, 50, 10, 5, 100]}
  plain:
    total value: select sum(Qty * "Unit Price ($)") from t
    give me the two cheapest: select Item from t order by "Unit Price ($)" limit 2
    which is the cheapest one: select 'Washer'
    what is the most expensive item: select 'Hinge'
    which items have qty below their reorder level: select Item from t where Qty < "Reorder Level"
    quantity for SKU 4471: select 3
    how many washers: select 120
    sum of qty times unit price: select sum(Qty * "Unit Price ($)") from t
    sum of column C: select sum(Qty) from t
销售明细:
  rows: 200
  columns:
    订单号: {serial: 5001}
    日期: {days: [2025-01-01, 2025-06-30]}
    地区: [华东, 华南, 华北, 西南]
    销售员: [张三, 李四, 王五, 赵六]
    产品名称: [笔记本电脑, 显示器, 无线鼠标]
    数量: {whole: [1, 20]}
    销售金额（元）: {money: [50, 9000]}
    是否付款: [是, 是, 否]
  plain:
    一共多少行: select count(*) from t
    总销售额是多少: select sum("销售金额（元）") from t
    按地区汇总销售额: select 地区, sum("销售金额（元）") from t group by 1
    张三一共卖了多少钱: select sum("销售金额（元）") from t where 销售员 = '张三'
    李四三月份的销售额: select sum("销售金额（元）") from t where 销售员 = '李四' and month(日期) = 3
    每个月的销售额: select strftime(日期, '%Y-%m'), sum("销售金额（元）") from t group by 1
    哪个月业绩最好: select strftime(日期, '%Y-%m') from t group by 1 order by sum("销售金额（元）") desc limit 1
    金额大于五千的订单有几条: select count(*) from t where "销售金额（元）" > 5000
    金额在1000到2000之间的有多少条: select count(*) from t where "销售金额（元）" between 1000 and 2000
    8000元以上的订单: select 订单号 from t where "销售金额（元）" >= 8000
    销售额前两名的销售员: select 销售员 from t group by 1 order by sum("销售金额（元）") desc limit 2
    谁的销售额最高: select 销售员 from t group by 1 order by sum("销售金额（元）") desc limit 1
    哪个地区订单最多: select 地区 from t group by 1 qualify rank() over (order by count(*) desc) = 1
    鼠标的销量是多少: select sum(数量) from t where 产品名称 = '无线鼠标'
    华东和华南的销售额分别是多少: select 地区, sum("销售金额（元）") from t where 地区 in ('华东', '华南') group by 1
    除了华北以外的总金额: select sum("销售金额（元）") from t where 地区 <> '华北'
    未付款的订单有多少: select count(*) from t where 是否付款 = '否'
    已付款的占比多少: select 100 * avg((是否付款 = '是')::int) from t
    请计算每个产品的订单数量: select 产品名称, count(*) from t group by 1
    第二季度的平均金额: select avg("销售金额（元）") from t where month(日期) > 3
    有多少个销售员: select 4
    有没有重复的订单号: select 1 from t where false
    "华东的总金额\n那西南呢": select sum("销售金额（元）") from t where 地区 = '西南'
    数量是一的订单有几条: select count(*) from t where 数量 = 1
    金额超过5k的有几条: select count(*) from t where "销售金额（元）" > 5000
    东北的销售额:
    销售额环比增长多少:
    退货的订单有几条:
成绩表:
  rows: 8
  columns:
    姓名: {each: [王芳, 刘洋, 陈静, 杨帆, 周一鸣, 吴迪, 郑爽, 孙悦]}
    班级: {each: [一班, 二班, 一班, 二班, 一班, 二班, 一班, 二班]}
    性别: {each: [女, 男, 女, 男, 男, 男, 女, 女]}
    语文: {each: [88, 59, 92, 75, 81, 66, 95, 70]}
    数学: {each: [91, 48, 85, 99, 57, 72, 90, 64]}
  plain:
    各班数学平均分: select 班级, avg(数学) from t group by 1
    语文的最高分和最低分: select 95, 59
    数学成绩最高的是谁: select '杨帆'
    数学低于60分的有几个人: select 2
    一班有多少女生: select 3
    查下表里王芳的记录: select '王芳', 88
    周一鸣的语文是多少: select 81
    各班分别多少人: select 班级, count(*) from t group by 1
    语文和数学都超过85的学生: select 姓名 from t where 语文 > 85 and 数学 > 85
    英语平均分:
    不及格的有几个人:
flights:
  rows: 150
  columns:
    flight_no: {serial: 200}
    departure_date: {days: [2025-01-01, 2025-06-30]}
    airline: [SkyWest, AirNova, BlueJet]
    origin: [Oslo, Lisbon, Vienna]
    destination: [Rome, Lisbon, Dublin]
    passengers: {whole: [40, 220]}
    delay_minutes: {whole: [0, 95]}
  open:
    How many flights did AirNova operate?: select count(*) from t where airline = 'AirNova'
    What's the mean delay for each airline?: select airline, avg(delay_minutes) from t group by 1
    How many passengers flew to Rome in April?: select sum(passengers) from t where destination = 'Rome' and month(departure_date) = 4
    Which destination is the most popular?: select destination from t group by 1 qualify rank() over (order by count(*) desc) = 1
    flights delayed by more than 90 minutes: select flight_no from t where delay_minutes > 90
    Which airline carried the most passengers overall?: select airline from t group by 1 order by sum(passengers) desc limit 1
    how many flights go from Oslo to Lisbon: select count(*) from t where origin = 'Oslo' and destination = 'Lisbon'
    what was the worst delay: select max(delay_minutes) from t
    Give me monthly passenger totals: select sum(passengers) from t group by month(departure_date)
    how many flights were cancelled:
    what is the average ticket price:
    how many flights went to Paris:
donations:
  rows: 80
  columns:
    Donor Name: [Ruth Adler, Sam Okafor, Tia Brandt, Uri Katz, Vik Shah]
    Campaign: [Winter Appeal, School Roof, Food Bank]
    Received: {days: [2024-01-01, 2025-06-30]}
    Gift (GBP): {money: [5, 800]}
    Gift Aid: ["Yes", "No"]
    Channel: [Online, Cheque, Phone]
  open:
    How much did the School Roof campaign raise?: select sum("Gift (GBP)") from t where Campaign = 'School Roof'
    who is our biggest donor: select "Donor Name" from t group by 1 order by sum("Gift (GBP)") desc limit 1
    total donations in 2024: select sum("Gift (GBP)") from t where year(Received) = 2024
    How many donations came in online?: select count(*) from t where Channel = 'Online'
    what's the typical gift size: select avg("Gift (GBP)") from t
    number of gifts under £50: select count(*) from t where "Gift (GBP)" < 50
    How much has Uri given?: select sum("Gift (GBP)") from t where "Donor Name" = 'Uri Katz'
    what proportion of donations have gift aid: select 100 * avg(("Gift Aid" = 'Yes')::int) from t
    donations by campaign, largest total first: select Campaign, sum("Gift (GBP)") from t group by 1
    how many anonymous donors are there:
weather:
  rows: 120
  columns:
    day: {days: [2024-01-01, 2024-12-31]}
    station: [Harbour, Airport]
    temp_c: {money: [-8, 33]}
    rain_mm: {whole: [0, 30]}
    wind: {whole: [0, 70]}
  open:
    what was the lowest temperature recorded: select min(temp_c) from t
    total rainfall at the airport: select sum(rain_mm) from t where station = 'Airport'
    which month was the wettest: select strftime(day, '%Y-%m') from t group by 1 order by sum(rain_mm) desc limit 1
    average temperature in July: select avg(temp_c) from t where month(day) = 7
    how many readings had wind above 60: select count(*) from t where wind > 60
    how many times was it below zero: select count(*) from t where temp_c < 0
    maximum wind per station: select station, max(wind) from t group by 1
    average humidity:
库存:
  rows: 60
  columns:
    商品编号: {serial: 300}
    品类: [饮料, 零食, 日用品]
    仓库: [一号仓, 二号仓]
    供应商: [宏达, 新源, 百利]
    库存量: {whole: [0, 500]}
    进价: {money: [1, 60]}
    入库日期: {days: [2025-01-01, 2025-06-30]}
  open:
    库存低于十的列出来: select 商品编号 from t where 库存量 < 10
    每个仓库各有多少库存: select 仓库, sum(库存量) from t group by 1
    饮料的平均进价是多少: select avg(进价) from t where 品类 = '饮料'
    宏达供应了几种商品: select count(*) from t where 供应商 = '宏达'
    进价最高的五个商品: select 商品编号 from t order by 进价 desc limit 5
    四月入库了多少条: select count(*) from t where month(入库日期) = 4
    哪个供应商的库存最多: select 供应商 from t group by 1 order by sum(库存量) desc limit 1
    一号仓里零食的库存总量: select sum(库存量) from t where 仓库 = '一号仓' and 品类 = '零食'
    一共有几家供应商: select 3
    过期的商品有多少:
loans:
  rows: 120
  columns:
    Book Title: [Dune, Emma, Beloved, Ulysses, Persuasion]
    Genre: [Science Fiction, Romance, Literary]
    Borrower: [Nia Cole, Omar Aziz, Pia Roth, Quinn Bell]
    Branch: [Central, Riverside, Hilltop]
    Loan Date: {days: [2024-08-01, 2025-06-30]}
    Days Overdue: {whole: [0, 20]}
    Fine: {money: [0, 12]}
  open:
    How many loans does the Riverside branch have?: select count(*) from t where Branch = 'Riverside'
    What's the total of all fines?: select sum(Fine) from t
    Which book was borrowed most often?: select "Book Title" from t group by 1 qualify rank() over (order by count(*) desc) = 1
    how much does Omar owe: select sum(Fine) from t where Borrower = 'Omar Aziz'
    Average fine per genre, please: select Genre, avg(Fine) from t group by 1
    List the loans that are more than 18 days overdue: select Fine from t where "Days Overdue" > 18
    how many loans were there each month in 2025: select count(*) from t where year("Loan Date") = 2025 group by month("Loan Date")
    who has the highest total fine at Central: select Borrower from t where Branch = 'Central' group by 1 order by sum(Fine) desc limit 1
    How many different people borrowed Dune?: select count(distinct Borrower) from t where "Book Title" = 'Dune'
    what fraction of loans are romance: select 100 * avg((Genre = 'Romance')::int) from t
    how many books were lost:
    total fines at the Eastgate branch:
invoices:
  rows: 90
  columns:
    invoice_id: {serial: 7000}
    client: [Acme Ltd, Borealis, Cobalt Inc, Delta Foods]
    issue_date: {days: [2025-01-01, 2025-06-30]}
    country: [Germany, France, Spain]
    net_amount: {money: [100, 9000]}
    vat: {money: [10, 900]}
    state: [paid, unpaid, overdue]
  open:
    How much VAT did we charge in total?: select sum(vat) from t
    What is the total net amount of unpaid invoices?: select sum(net_amount) from t where state = 'unpaid'
    how many invoices did we send to Acme: select count(*) from t where client = 'Acme Ltd'
    Which client has the most overdue invoices?: select client from t where state = 'overdue' group by 1 qualify rank() over (order by count(*) desc) = 1
    show the three largest invoices: select invoice_id from t order by net_amount desc limit 3
    net amount by country for Q2: select country, sum(net_amount) from t where month(issue_date) > 3 group by 1
    how many invoices were issued before February: select count(*) from t where month(issue_date) = 1
    what's the average invoice for German clients: select avg(net_amount) from t where country = 'Germany'
    Count the invoices in France or Spain worth 5000 or more: select count(*) from t where country <> 'Germany' and net_amount >= 5000
    when was the most recent invoice to Borealis: select max(issue_date) from t where client = 'Borealis'
    how many invoices are disputed:
workouts:
  rows: 70
  columns:
    Date: {days: [2025-02-01, 2025-07-10]}
    Activity: [Running, Cycling, Swimming]
    Distance (km): {money: [1, 40]}
    Calories: {whole: [100, 900]}
  open:
    how far did I run in June: select sum("Distance (km)") from t where Activity = 'Running' and month(Date) = 6
    How many calories did I burn altogether?: select sum(Calories) from t
    how many times did I go swimming: select count(*) from t where Activity = 'Swimming'
    what was my longest ride: select max("Distance (km)") from t where Activity = 'Cycling'
    average calories by activity: select Activity, avg(Calories) from t group by 1
    number of workouts over 20 km: select count(*) from t where "Distance (km)" > 20
    what is my average heart rate:
报销单:
  rows: 80
  columns:
    申请人: [孙丽, 马超, 何静, 高峰]
    部门: [市场部, 研发部, 行政部]
    费用类型: [差旅费, 招待费, 办公用品]
    报销金额: {money: [20, 5000]}
    申请日期: {days: [2025-01-01, 2025-06-30]}
    状态: [已审批, 待审批, 已驳回]
  open:
    市场部一共报销了多少: select sum(报销金额) from t where 部门 = '市场部'
    待审批的有几笔: select count(*) from t where 状态 = '待审批'
    谁报销得最多: select 申请人 from t group by 1 order by sum(报销金额) desc limit 1
    每种费用类型的平均金额是多少: select 费用类型, avg(报销金额) from t group by 1
    马超五月份的差旅费是多少: select sum(报销金额) from t where 申请人 = '马超' and 费用类型 = '差旅费' and month(申请日期) = 5
    列出超过4500元的报销: select 报销金额 from t where 报销金额 > 4500
    被驳回的申请占百分之多少: select 100 * avg((状态 = '已驳回')::int) from t
    按月统计报销总额: select sum(报销金额) from t group by month(申请日期)
    金额最大的一笔是多少: select max(报销金额) from t
    财务部报销了多少:
# The `unseen` questions were written last. Two were answered wrongly at first, and led to a fix.
bookings:
  rows: 110
  columns:
    Booking Ref: {serial: 9100}
    Guest: [Lena Fox, Marco Ruiz, Noor Haddad, Owen Price]
    Room Type: [Single, Double, Suite]
    Check-in: {days: [2025-01-01, 2025-06-30]}
    Nights: {whole: [1, 10]}
    Total Paid: {money: [60, 2200]}
    Source: [Website, Agency, Walk-in]
  unseen:
    How many bookings came through the website?: select count(*) from t where Source = 'Website'
    What is the average number of nights per room type?: select "Room Type", avg(Nights) from t group by 1
    total paid for suites in May: select sum("Total Paid") from t where "Room Type" = 'Suite' and month("Check-in") = 5
    Which guest stayed the most nights?: select Guest from t group by 1 qualify rank() over (order by sum(Nights) desc) = 1
    how many bookings were for more than 7 nights: select count(*) from t where Nights > 7
    revenue by month: select sum("Total Paid") from t group by month("Check-in")
    what did Marco Ruiz pay in total: select sum("Total Paid") from t where Guest = 'Marco Ruiz'
    show the 5 most expensive bookings: select "Booking Ref" from t order by "Total Paid" desc limit 5
    What percent of bookings are walk-ins?: select 100 * avg((Source = 'Walk-in')::int) from t
    how many guests brought a pet:
survey:
  rows: 140
  columns:
    respondent_id: {serial: 1}
    age_group: [18-29, 30-44, 45-59]
    city: [Leeds, York, Hull]
    satisfaction: {whole: [1, 5]}
    would_recommend: ["yes", "no"]
    monthly_spend: {money: [0, 300]}
  unseen:
    How many respondents are from York?: select count(*) from t where city = 'York'
    average satisfaction by age group: select age_group, avg(satisfaction) from t group by 1
    how many people would recommend us: select count(*) from t where would_recommend = 'yes'
    Which city has the lowest average satisfaction?: select city from t group by 1 order by avg(satisfaction) limit 1
    what's the median monthly spend in Hull: select median(monthly_spend) from t where city = 'Hull'
    how many gave a satisfaction of 4 or higher: select count(*) from t where satisfaction >= 4
    count responses for each city: select city, count(*) from t group by 1
    average monthly spend of the 30-44 group: select avg(monthly_spend) from t where age_group = '30-44'
    how many respondents are students:
    average satisfaction in Bristol:
harvest:
  rows: 90
  columns:
    Season: [2022, 2023, 2024]
    Farm: [Oakfield, Millbrook, Stonegate]
    Crop: [Wheat, Barley, Potatoes]
    Yield (tonnes): {money: [5, 240]}
    Area (ha): {whole: [2, 60]}
  unseen:
    How many tonnes of wheat did Oakfield produce?: select sum("Yield (tonnes)") from t where Crop = 'Wheat' and Farm = 'Oakfield'
    total yield per crop: select Crop, sum("Yield (tonnes)") from t group by 1
    which farm had the biggest total yield in 2023: select Farm from t where Season = 2023 group by 1 order by sum("Yield (tonnes)") desc limit 1
    What is the largest area?: select max("Area (ha)") from t
    average yield for barley and potatoes: select avg("Yield (tonnes)") from t where Crop <> 'Wheat'
    how many farms grow barley: select count(distinct Farm) from t where Crop = 'Barley'
    rows with a yield under 20: select Farm, "Yield (tonnes)" from t where "Yield (tonnes)" < 20
    total area by season: select Season, sum("Area (ha)") from t group by 1
    how much maize was harvested:
    what was the rainfall:
考勤:
  rows: 100
  columns:
    员工姓名: [林涛, 许晴, 郭亮, 唐敏]
    班组: [甲班, 乙班]
    日期: {days: [2025-03-01, 2025-06-30]}
    出勤状态: [正常, 正常, 迟到, 请假]
    加班小时: {whole: [0, 5]}
  unseen:
    林涛迟到了几次: select count(*) from t where 员工姓名 = '林涛' and 出勤状态 = '迟到'
    谁加班最多: select 员工姓名 from t group by 1 qualify rank() over (order by sum(加班小时) desc) = 1
    每个班组的加班小时合计: select 班组, sum(加班小时) from t group by 1
    五月请假的有多少条: select count(*) from t where 出勤状态 = '请假' and month(日期) = 5
    甲班平均加班多少小时: select avg(加班小时) from t where 班组 = '甲班'
    加班超过4小时的记录: select 员工姓名, 日期 from t where 加班小时 > 4
    各种出勤状态分别有几条: select 出勤状态, count(*) from t group by 1
    迟到的比例是多少: select 100 * avg((出勤状态 = '迟到')::int) from t
    一共有多少名员工: select 4
    旷工的有几个人:
